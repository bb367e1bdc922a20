package dev.berth.cli.simulate;

import com.google.protobuf.ByteString;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.FileFaults;
import dev.berth.cli.command.Foreground;
import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Texts;

import java.io.IOException;
import java.util.List;

/** A file that the caller is to get. It is tried before a long run, and replaced only after it. */
record OutputFile(Caller caller, String path) {
    private static final int CHUNK = 32 << 10;

    static OutputFile tried(Caller caller, String path) {
        OutputFile file = new OutputFile(caller, path);
        file.open(true);
        return file;
    }

    void write(String text) {
        open(false);
        ByteString bytes = ByteString.copyFromUtf8(text);
        for (int at = 0; at < bytes.size(); at += CHUNK) {
            caller.foreground()
                    .write(
                            Foreground.Channel.OUTPUT_FILE,
                            bytes.substring(at, Math.min(bytes.size(), at + CHUNK)),
                            List.of());
        }
    }

    private void open(boolean append) {
        try {
            caller.foreground().open(Foreground.Channel.OUTPUT_FILE, path, append);
        } catch (IOException failure) {
            throw new BadInputException(
                    "cannot write " + Texts.quote(path) + ": " + FileFaults.explain(failure));
        }
    }
}
