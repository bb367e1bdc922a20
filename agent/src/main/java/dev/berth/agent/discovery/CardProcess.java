package dev.berth.agent.discovery;

import dev.berth.formats.text.Texts;

/**
 * A process that has a card open.
 *
 * @param command the kernel's short name for it; empty if it cannot be seen from here
 * @param memoryMib 0 if the driver cannot say
 * @param display whether it only draws, as a display server does, and computes nothing
 */
public record CardProcess(long pid, String command, long memoryMib, boolean display) {
    static CardProcess of(SystemFiles files, long pid, long bytes, boolean display) {
        String command = files.text("/proc/" + pid + "/comm").orElse("");
        return new CardProcess(pid, Texts.printable(command), bytes >> 20, display);
    }
}
