package dev.berth.formats.diagram;

record Box(double x, double y, double width, double height) {
    double right() {
        return x + width;
    }

    double bottom() {
        return y + height;
    }

    double middle() {
        return y + height / 2;
    }

    /** An upright strip of it, between two fractions of its width. */
    Box strip(double from, double to) {
        return new Box(x + width * from, y, width * (to - from), height);
    }
}
