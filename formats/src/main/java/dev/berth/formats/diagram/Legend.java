package dev.berth.formats.diagram;

import dev.berth.formats.answer.Words;

import java.util.List;

/** Says what each colour and mark means, in rows under the drawing. */
final class Legend {
    private static final int MOST_TENANTS = 24;
    private static final int WIDEST = 440;
    private static final int ROW = 22;

    private final Canvas canvas;
    private double x = Drawing.MARGIN;
    private double y;

    private Legend(Canvas canvas, double top) {
        this.canvas = canvas;
        y = top;
    }

    /** Returns where it ends. */
    static double draw(Canvas canvas, Scene scene, GpuLinks links, int hiddenDevices, double top) {
        Legend legend = new Legend(canvas, top);
        List<Tenant> tenants = scene.tenants();
        tenants.stream()
                .limit(MOST_TENANTS)
                .forEach(
                        tenant -> canvas.box(scene.style(tenant), legend.entry(tenant.words()), 3));
        if (tenants.size() > MOST_TENANTS) {
            canvas.box(
                    "d-taken", legend.entry("and " + (tenants.size() - MOST_TENANTS) + " more"), 3);
        }
        canvas.box("d-free", legend.entry("free"), 3);
        if (!scene.view().capacity().cpus().equals(scene.hardware().cpus())) {
            canvas.box("d-system", legend.entry("kept from jobs"), 3);
        }
        if (!scene.view().outages().isEmpty()) {
            Box swatch = legend.entry("out of service");
            canvas.hatch(swatch).box("d-fence", swatch, 3);
        }
        if (!scene.readings().isEmpty()) {
            Box swatch = legend.entry("memory in use, of the share above it");
            canvas.box("d-ink", new Box(swatch.x(), swatch.middle() - 1, swatch.width(), 3), 1);
        }
        links.key()
                .forEach(
                        (name, stroke) -> {
                            Box swatch = legend.entry(name);
                            canvas.shape(
                                    "path",
                                    "class",
                                    "d-link",
                                    "stroke-width",
                                    stroke,
                                    "d",
                                    Canvas.steps(
                                            "M", swatch.x(), swatch.middle(), "H", swatch.right()));
                        });
        if (hiddenDevices > 0) {
            canvas.box(
                    "d-card",
                    legend.entry(Words.count(hiddenDevices, "more device") + " not drawn"),
                    3);
        }
        return legend.y + ROW;
    }

    /** Writes the words, and returns the place for their swatch. */
    private Box entry(String words) {
        double room = Math.min(WIDEST, Canvas.width(words));
        if (x + 20 + room > Drawing.WIDTH - Drawing.MARGIN) {
            x = Drawing.MARGIN;
            y += ROW;
        }
        Box swatch = new Box(x, y, 14, 14);
        canvas.text("d-ink", x + 20, y + 11, words, room);
        x += room + 34;
        return swatch;
    }
}
