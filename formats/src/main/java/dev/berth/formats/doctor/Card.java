package dev.berth.formats.doctor;

import dev.berth.formats.slurm.config.DeclaredDevice;
import dev.berth.formats.slurm.config.SlurmGpus;
import dev.berth.formats.text.HostLists;
import dev.berth.placement.hardware.Device;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A declared GPU, the real one that it stands for, and what its declaration should say. */
final class Card {
    final DeclaredDevice declared;
    Optional<Device> real = Optional.empty();

    String type;
    String file;
    long shards;

    /** Corrected keys of its line in gres.conf. An empty value removes the key. */
    final Map<String, String> corrections = new LinkedHashMap<>();

    /** Whether the declaration should go. */
    boolean isAbsent;

    Card(DeclaredDevice declared) {
        this.declared = declared;
        this.type = declared.type();
        this.file = declared.file();
        this.shards = declared.shards();
    }

    /** What to call it in a message. */
    String label() {
        return declared.file().isEmpty() ? real.map(Device::name).orElse("a GPU") : declared.file();
    }

    static String labels(List<Card> cards) {
        return HostLists.compress(cards.stream().map(Card::label).distinct().toList());
    }

    /** Pairs by device file; failing that by Slurm's rule for types, and then in order. */
    static void pair(List<Card> cards, SlurmGpus gpus) {
        List<Device> left = new ArrayList<>(gpus.all());
        List<Card> loose = new ArrayList<>();
        for (Card card : cards) {
            card.take(left, gpu -> !card.file.isEmpty() && gpus.file(gpu).equals(card.file));
            if (card.real.isEmpty() && !card.file.matches("/dev/nvidia\\d+")) {
                loose.add(card);
            }
        }
        loose.sort(Comparator.comparingInt(card -> -card.type.length()));
        loose.forEach(
                card ->
                        card.take(
                                left,
                                gpu -> card.isSortOf(gpu) && SlurmGpus.matches(card.type, gpu)));
        loose.forEach(
                card -> card.take(left, gpu -> card.isSortOf(gpu) && gpu.matchesType(card.type)));
        loose.forEach(card -> card.take(left, card::isSortOf));
    }

    private boolean isSortOf(Device gpu) {
        return declared.isSlice() == gpu.onlyByType();
    }

    private void take(List<Device> left, Predicate<Device> fits) {
        if (real.isEmpty()) {
            real = left.stream().filter(fits).findFirst();
            real.ifPresent(left::remove);
        }
    }
}
