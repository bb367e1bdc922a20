package dev.berth.agent.discovery;

import dev.berth.placement.hardware.Device;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies this process's own CUDA_VISIBLE_DEVICES, by CUDA's rules. */
final class VisibleCards {
    private VisibleCards() {}

    /** The cards that are left keep their numbers, because a job's variable replaces ours. */
    static List<Card> select(
            List<Card> cards, Map<String, String> environment, List<String> notes) {
        String list = environment.get("CUDA_VISIBLE_DEVICES");
        if (list == null || cards.isEmpty()) {
            return cards;
        }
        Set<Card> named = new HashSet<>();
        boolean byNumber = false;
        String ending = "";
        for (String entry : list.isBlank() ? new String[0] : list.split(",", 0)) {
            String word = entry.strip();
            List<Card> matches = cards.stream().filter(card -> matches(word, card)).toList();
            if (matches.size() != 1) {
                ending =
                        " CUDA stops reading it at \"" + word + "\", which does not name one card.";
                break;
            }
            named.add(matches.getFirst());
            byNumber |= !isUuid(word);
        }
        for (Card card : cards) {
            if (named.stream().anyMatch(whole -> card.isSliceOf(whole.device()))) {
                named.add(card);
            }
        }
        if (named.size() < cards.size()) {
            notes.add(
                    "Using "
                            + named.size()
                            + " of "
                            + cards.size()
                            + " NVIDIA GPUs: Berth was started with CUDA_VISIBLE_DEVICES=\""
                            + list
                            + "\"."
                            + ending);
            boolean mixed =
                    cards.stream().map(card -> card.device().model()).distinct().count() > 1;
            if (byNumber && mixed && !"PCI_BUS_ID".equals(environment.get("CUDA_DEVICE_ORDER"))) {
                notes.add(
                        "Its numbers were read in PCI order, as nvidia-smi shows them, not fastest"
                                + " first. UUIDs would leave no doubt.");
            }
        }
        return cards.stream().filter(named::contains).toList();
    }

    private static boolean matches(String word, Card card) {
        Device device = card.device();
        // A name has the number that the card had at first, whichever cards have gone since.
        return isUuid(word)
                ? device.uuid().regionMatches(true, 0, word, 0, word.length())
                : device.name().equals(Device.GPU + SystemFiles.parseNumber(word).orElse(-1L));
    }

    private static boolean isUuid(String word) {
        return word.startsWith("GPU-") || word.startsWith("MIG-");
    }
}
