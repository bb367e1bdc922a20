package dev.berth.formats.condor.submit;

/**
 * Stands for $(Cluster), which is not known until the jobs are accepted. It is a number so that it
 * can stand in an expression too.
 */
final class ClusterNumber {
    static final String MARK = "8640219753108642";

    private ClusterNumber() {}

    static boolean isIn(String text) {
        return text.contains(MARK);
    }

    /** As labels and file patterns have it. */
    static String pattern(String text) {
        return text.replace("%", "%%").replace(MARK, "%A");
    }

    /** As people are shown it. */
    static String shown(String text) {
        return text.replace(MARK, "$(Cluster)");
    }
}
