package dev.berth.formats.condor.submit;

import dev.berth.formats.slurm.job.JobVariables;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The variables that a job starts with, but for those that {@link LaunchScript} works out. */
final class JobEnvironment {
    private static final List<String> THREAD_COUNTS =
            List.of(
                    "CUBACORES",
                    "GOMAXPROCS",
                    "JULIA_NUM_THREADS",
                    "MKL_NUM_THREADS",
                    "NUMEXPR_NUM_THREADS",
                    "OMP_NUM_THREADS",
                    "OMP_THREAD_LIMIT",
                    "PYTHON_CPU_COUNT",
                    "ROOT_MAX_THREADS",
                    "TF_LOOP_PARALLEL_ITERATIONS",
                    "TF_NUM_THREADS");

    private JobEnvironment() {}

    static Map<String, String> of(
            Commands commands, Map<String, String> submitters, int cpus, boolean inContainer) {
        Map<String, String> variables = new TreeMap<>();

        // The PATH is for finding Apptainer, which gives the job the image's own.
        for (String name : inContainer ? List.of("HOME", "PATH") : List.of("HOME")) {
            Optional.ofNullable(submitters.get(name))
                    .ifPresent(value -> variables.put(name, value));
        }
        commands.read(Key.GETENV, text -> inherited(text, submitters)).ifPresent(variables::putAll);
        variables.keySet().removeAll(LaunchScript.SCRATCH_VARIABLES);
        commands.read(Key.ENVIRONMENT, Words::environment).ifPresent(variables::putAll);
        // OpenBLAS would put its own variable before the job's choice.
        if (!variables.containsKey("OMP_NUM_THREADS")) {
            variables.putIfAbsent("OPENBLAS_NUM_THREADS", Integer.toString(cpus));
        }
        THREAD_COUNTS.forEach(name -> variables.putIfAbsent(name, Integer.toString(cpus)));
        variables.put("BATCH_SYSTEM", "HTCondor");
        return variables;
    }

    /** For true, false, or a list of patterns of which those after a ! leave names out. */
    private static Map<String, String> inherited(String text, Map<String, String> submitters) {
        Optional<Boolean> all =
                text.matches("[01]") ? Optional.of(text.equals("1")) : Constants.truthWord(text);
        List<String> patterns =
                all.map(truth -> List.of(truth ? "*" : "!*"))
                        .orElseGet(() -> List.of(Setting.unquoted(text).split("[\\s,;]+", -1)));
        List<String> wanted =
                patterns.stream().filter(pattern -> !pattern.startsWith("!")).toList();
        List<String> unwanted =
                patterns.stream()
                        .filter(pattern -> pattern.startsWith("!"))
                        .map(pattern -> pattern.substring(1))
                        .toList();
        Map<String, String> variables = new HashMap<>(submitters);
        JobVariables.forgetJob(variables);
        variables
                .keySet()
                .removeIf(
                        name ->
                                (!wanted.isEmpty() && !matchesAny(wanted, name))
                                        || matchesAny(unwanted, name));
        return variables;
    }

    private static boolean matchesAny(List<String> patterns, String name) {
        for (String pattern : patterns) {
            if (matches(pattern.toUpperCase(Locale.ROOT), name.toUpperCase(Locale.ROOT))) {
                return true;
            }
        }
        return false;
    }

    private static boolean matches(String pattern, String name) {
        String[] parts = pattern.split("\\*", -1);
        if (parts.length == 1 || !name.startsWith(parts[0])) {
            return name.equals(pattern);
        }
        int at = parts[0].length();
        for (int part = 1; part < parts.length - 1; part++) {
            at = name.indexOf(parts[part], at);
            if (at < 0) {
                return false;
            }
            at += parts[part].length();
        }
        return name.substring(at).endsWith(parts[parts.length - 1]);
    }
}
