package dev.berth.formats.diagram;

import dev.berth.formats.answer.Words;
import dev.berth.formats.text.Sizes;
import dev.berth.placement.hardware.Core;
import dev.berth.placement.hardware.NumaNode;

import java.util.Optional;

/** A NUMA node: a square for each core, and a bar for its memory. */
record NodeCard(Scene scene, Panel.Band band) {
    static final int WIDTH = 278;

    private static final int PADDING = 12;
    private static final int HEADING = 28;
    private static final int GRID = 256;
    private static final int MEMORY = 30;
    private static final int MOST_LARGE_CORES = 256;

    private int pitch() {
        return scene.hardware().cores().size() > MOST_LARGE_CORES ? 8 : 16;
    }

    private int gridHeight() {
        return Math.ceilDiv(band.cores().size(), GRID / pitch()) * pitch();
    }

    double height() {
        return band.title().isEmpty()
                ? 0
                : HEADING + gridHeight() + (band.memory().isPresent() ? MEMORY : 0) + 6;
    }

    void draw(Canvas canvas, Box box) {
        double left = box.x() + PADDING;
        long free = band.cores().stream().filter(scene.view()::isFree).count();
        canvas.box("d-card", box, 7).text("d-ink d-name", left, box.y() + 19, band.title(), GRID);
        if (!band.cores().isEmpty()) {
            canvas.text(
                    "d-faint d-end",
                    box.right() - PADDING,
                    box.y() + 19,
                    free
                            + " of "
                            + Words.count(
                                    band.cores().size(),
                                    scene.hardware().cpusAreNameless() ? "CPU" : "core")
                            + " free",
                    GRID);
        }
        int pitch = pitch();
        int columns = GRID / pitch;
        for (int at = 0; at < band.cores().size(); at++) {
            int row = at / columns;
            core(
                    canvas,
                    band.cores().get(at),
                    new Box(
                            left + at % columns * pitch,
                            box.y() + HEADING + row * pitch,
                            pitch * 0.82,
                            pitch * 0.82));
        }
        band.memory()
                .ifPresent(
                        node ->
                                memory(
                                        canvas,
                                        node,
                                        new Box(
                                                left,
                                                box.y() + HEADING + gridHeight() + 4,
                                                GRID - 3,
                                                7)));
        if (!scene.view().isInService()) {
            canvas.hatch(box);
        }
    }

    private void core(Canvas canvas, Core core, Box box) {
        Optional<Tenant> tenant = scene.on(core);
        boolean isSystem = !scene.view().capacity().cpus().intersects(core.cpus());
        String state =
                isSystem ? "kept from jobs" : scene.view().isFree(core) ? "free" : "out of service";
        String name = scene.hardware().cpusAreNameless() ? "A CPU" : "CPU " + core.cpus();
        canvas.group(name + ": " + tenant.map(Tenant::words).orElse(state))
                .box(tenant.map(scene::style).orElse(isSystem ? "d-system" : "d-free"), box, 2);
        if (scene.chosen().cpus().intersects(core.cpus())) {
            canvas.shape(
                    "circle",
                    "class",
                    "d-page",
                    "cx",
                    box.x() + box.width() / 2,
                    "cy",
                    box.middle(),
                    "r",
                    box.width() / 5);
        }
        canvas.close("g");
    }

    private void memory(Canvas canvas, NumaNode node, Box bar) {
        var _ =
                scene.bar(
                        canvas,
                        bar,
                        tenant ->
                                tenant.resources().memoryByNode().getOrDefault(node.id(), 0L)
                                        / (double) Math.max(1, node.memoryMib()));
        canvas.text("d-faint", bar.x(), bar.bottom() + 15, "Memory", GRID)
                .text(
                        "d-faint d-end",
                        bar.right(),
                        bar.bottom() + 15,
                        Sizes.approximateMib(scene.view().freeMemoryMib(node.id()))
                                + " of "
                                + Sizes.approximateMib(node.memoryMib())
                                + " free",
                        GRID);
    }
}
