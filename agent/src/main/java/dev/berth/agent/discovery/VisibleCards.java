package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Device;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies this process's own list of one maker's visible GPUs, by that maker's rules. */
final class VisibleCards {
    private final String maker;
    private final String runtime;
    private final String variable;
    private final Map<String, String> environment;

    /** The list meant the numbers that cards had at first, whichever have gone since. */
    private final Map<String, Integer> firstNumbers = new HashMap<>();

    private VisibleCards(
            String maker, String runtime, String variable, Map<String, String> environment) {
        this.maker = maker;
        this.runtime = runtime;
        this.variable = variable;
        this.environment = environment;
    }

    static VisibleCards ofNvidia(Map<String, String> environment) {
        return new VisibleCards("NVIDIA", "CUDA", "CUDA_VISIBLE_DEVICES", environment);
    }

    static VisibleCards ofAmd(Map<String, String> environment) {
        return new VisibleCards("AMD", "ROCm", "ROCR_VISIBLE_DEVICES", environment);
    }

    /** The cards that are left keep their numbers, because a job's variable replaces ours. */
    List<Card> select(List<Card> cards, List<String> notes) {
        String list = environment.get(variable);
        if (list == null || cards.isEmpty()) {
            return cards;
        }
        for (Card card : cards) {
            int number = card.isSlice() ? -1 : card.device().index().orElse(-1);
            firstNumbers.putIfAbsent(
                    card.device().name(), firstNumbers.containsValue(number) ? -1 : number);
        }
        Set<Card> named = new HashSet<>();
        boolean byNumber = false;
        String ending = "";
        for (String entry : list.isBlank() ? new String[0] : list.split(",", 0)) {
            String word = entry.strip();
            List<Card> matches =
                    cards.stream().filter(card -> matches(word, card.device())).toList();
            if (matches.size() != 1) {
                ending =
                        " "
                                + runtime
                                + " stops reading it at \""
                                + word
                                + "\", which does not name one card.";
                break;
            }
            named.add(matches.getFirst());
            cards.stream()
                    .filter(card -> card.isSliceOf(matches.getFirst().device()))
                    .forEach(named::add);
            byNumber |= !isUuid(word);
        }
        if (named.size() < cards.size()) {
            notes.add(
                    "Using "
                            + named.size()
                            + " of "
                            + cards.size()
                            + " "
                            + maker
                            + " GPUs: Berth was started with "
                            + variable
                            + "=\""
                            + list
                            + "\"."
                            + ending);
            if (byNumber && mayBeOrderedBySpeed(cards)) {
                notes.add(
                        "Its numbers were read in PCI order, as nvidia-smi shows them, not fastest"
                                + " first. UUIDs would leave no doubt.");
            }
        }
        return cards.stream().filter(named::contains).toList();
    }

    private boolean mayBeOrderedBySpeed(List<Card> cards) {
        return runtime.equals("CUDA")
                && !"PCI_BUS_ID".equals(environment.get("CUDA_DEVICE_ORDER"))
                && cards.stream()
                                .filter(card -> !card.isSlice())
                                .map(card -> card.device().model())
                                .distinct()
                                .count()
                        > 1;
    }

    private boolean matches(String word, Device device) {
        if (isUuid(word)) {
            return device.uuid().regionMatches(true, 0, word, 0, word.length());
        }
        long number = SystemFiles.parseNumber(word).orElse(-1L);
        return number >= 0 && number == firstNumbers.getOrDefault(device.name(), -1);
    }

    private static boolean isUuid(String word) {
        return word.startsWith("GPU-") || word.startsWith("MIG-");
    }
}
