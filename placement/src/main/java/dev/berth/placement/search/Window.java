package dev.berth.placement.search;

import java.util.Arrays;

/** The least and the most that one host may take along each dimension. */
final class Window {
    final int[] low;
    final int[] high;

    private Window(int[] low, int[] high) {
        this.low = low;
        this.high = high;
    }

    /** As near to equal parts as the totals allow. */
    static Window even(Demand demand, int hosts) {
        int[] totals = demand.totals(hosts);
        int[] low = new int[totals.length];
        int[] high = new int[totals.length];
        for (int dimension = 0; dimension < totals.length; dimension++) {
            int stride = demand.stride(dimension);
            low[dimension] = totals[dimension] / stride / hosts * stride;
            high[dimension] = Math.ceilDiv(totals[dimension] / stride, hosts) * stride;
        }
        return new Window(low, high);
    }

    /** Any part at all. */
    static Window open(Demand demand) {
        int[] high = demand.totals(1);
        high[0] = demand.counts().mostTasks();
        int[] low = new int[high.length];
        Arrays.setAll(low, demand::least);
        return new Window(low, high);
    }

    boolean isPoint() {
        return Arrays.equals(low, high);
    }
}
