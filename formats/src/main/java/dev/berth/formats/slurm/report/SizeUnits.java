package dev.berth.formats.slurm.report;

/** How sizes are printed. */
public enum SizeUnits {
    K,
    M,
    G,
    T,
    P,
    /** The largest unit that loses nothing. */
    FITTING,
    /** The unit that it is counted in. */
    UNCONVERTED;

    private static final String LETTERS = "KMGTP";

    String printMib(long mib) {
        return print(mib, 1);
    }

    String printKib(long kib) {
        return print(kib, 0);
    }

    private String print(long amount, int counted) {
        if (amount == 0) {
            return "0";
        }
        int unit =
                switch (this) {
                    case K, M, G, T, P -> LETTERS.indexOf(name());
                    case UNCONVERTED -> counted;
                    case FITTING -> fitting(amount, counted);
                };
        double value = Math.scalb((double) amount, 10 * (counted - unit));
        long whole = (long) value;
        if (whole == value) {
            return Long.toString(whole) + LETTERS.charAt(unit);
        }
        long hundredths = Math.round(value * 100);
        return hundredths / 100
                + (hundredths % 100 < 10 ? ".0" : ".")
                + hundredths % 100
                + LETTERS.charAt(unit);
    }

    /** Slurm moves up a unit for halves too: 1536M is 1.50G. */
    private static int fitting(long amount, int counted) {
        int unit = counted;
        for (long rest = amount;
                rest >= 1024 && rest % 512 == 0 && unit < LETTERS.length() - 1;
                rest /= 1024) {
            unit++;
        }
        return unit;
    }
}
