package dev.berth.formats.slurm;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.FlagParser;
import dev.berth.formats.flags.Match;
import dev.berth.formats.text.ShellWords;
import dev.berth.formats.text.Texts;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns flags into a request, and a request back into flags that mean the same. */
public final class RequestFlags {
    public static final List<Flag> FLAGS =
            Arrays.stream(RequestFlag.values()).map(known -> known.flag).toList();

    private static final Map<String, RequestFlag> BY_NAME =
            Arrays.stream(RequestFlag.values())
                    .collect(Collectors.toMap(known -> known.flag.name(), Function.identity()));
    private static final FlagParser PARSER = FlagParser.anyOrder(FLAGS);

    /** Ways to say one thing. That from the stronger source sets the others aside. */
    private static final List<List<RequestFlag>> RIVALS =
            List.of(
                    List.of(RequestFlag.MEM, RequestFlag.MEM_PER_CPU, RequestFlag.MEM_PER_GPU),
                    List.of(RequestFlag.CPUS_PER_TASK, RequestFlag.CPUS_PER_GPU),
                    List.of(RequestFlag.HINT, RequestFlag.THREADS_PER_CORE));

    private RequestFlags() {}

    /** One of {@link #FLAGS} by its long name, such as "gpus". */
    public static Flag named(String name) {
        return Optional.ofNullable(BY_NAME.get(name)).orElseThrow().flag;
    }

    /**
     * The request that the arguments make; other flags are passed over. Each value is checked here,
     * and whether they make sense together is the placer's to say.
     */
    public static Request read(Arguments arguments) {
        List<Match> matches = arguments.matches();
        Map<RequestFlag, Integer> last = new EnumMap<>(RequestFlag.class);
        for (int at = 0; at < matches.size(); at++) {
            RequestFlag known = BY_NAME.get(matches.get(at).flag().name());
            if (known != null) {
                last.put(known, at);
            }
        }
        for (List<RequestFlag> rivals : RIVALS) {
            int strongest = Integer.MAX_VALUE;
            for (Map.Entry<RequestFlag, Integer> use : last.entrySet()) {
                if (rivals.contains(use.getKey())) {
                    strongest = Math.min(strongest, matches.get(use.getValue()).layer());
                }
            }
            int kept = strongest;
            last.entrySet()
                    .removeIf(
                            use ->
                                    rivals.contains(use.getKey())
                                            && matches.get(use.getValue()).layer() > kept);
        }
        if (last.containsKey(RequestFlag.THREADS_PER_CORE)) {
            last.remove(RequestFlag.HINT);
        }
        List<Clause> clauses = new ArrayList<>();
        for (int at = 0; at < matches.size(); at++) {
            Match match = matches.get(at);
            RequestFlag known = BY_NAME.get(match.flag().name());
            if (known != null && last.getOrDefault(known, -1) == at) {
                clauses.addAll(match.read(value -> clauses(known, value, match.text())));
            }
        }
        return new Request(clauses);
    }

    /** The request in a line of nothing but request flags, quoted as in a shell. */
    public static Request parse(String line) {
        Arguments arguments = PARSER.parse(ShellWords.split(line));
        if (!arguments.operands().isEmpty()) {
            throw new BadInputException(
                    Texts.quote(arguments.operands().getFirst())
                            + " is not a flag; write flags only, as in --gpus=2");
        }
        return read(arguments);
    }

    /** The request as flags quoted for a shell, in the user's own spelling where there is one. */
    public static String print(Request request) {
        return print(request.clauses());
    }

    /** As {@link #print(Request)}, for some of a request's clauses. */
    public static String print(List<Clause> clauses) {
        return join(holding(clauses).stream().map(RequestFlags::print).toList());
    }

    /** One clause as a flag. */
    public static String print(Clause clause) {
        String text = clause.origin().text();
        return text.startsWith("-") ? text : RequirementWriter.write(clause.requirement(), "");
    }

    /** A suggestion's whole request, with each new clause spelt like the one that it replaces. */
    public static String print(Suggestion suggestion) {
        if (suggestion.request().clauses().isEmpty()) {
            // What no flags mean; a file of requests would skip an empty line.
            return "--ntasks=1";
        }
        Map<Clause, String> respelt = new HashMap<>();
        for (Suggestion.Change change : suggestion.changes()) {
            change.to().ifPresent(to -> respelt.put(to, print(change)));
        }
        return join(
                holding(suggestion.request().clauses()).stream()
                        // The site adds its own again.
                        .filter(clause -> clause.origin().source() != Origin.Source.SITE)
                        .map(clause -> respelt.getOrDefault(clause, print(clause)))
                        .toList());
    }

    /** The flag that a change puts in; empty if it only takes one out. */
    public static String print(Suggestion.Change change) {
        String like = change.from().map(RequestFlags::print).orElse("");
        return change.to().map(to -> RequirementWriter.write(to.requirement(), like)).orElse("");
    }

    private static List<Clause> clauses(RequestFlag flag, String value, String text) {
        if (!flag.isList()) {
            List<Requirement> requirements = RequirementReader.read(flag, value);
            // Each clause must be able to stand alone in a conflict.
            Origin origin = Origin.user(requirements.size() == 1 ? text : "");
            return requirements.stream().map(each -> new Clause(each, origin)).toList();
        }
        List<Clause> clauses = new ArrayList<>();
        Set<Object> subjects = new HashSet<>();
        for (String entry : RequirementReader.entries(value)) {
            for (Requirement requirement : RequirementReader.read(flag, entry)) {
                if (!subjects.add(requirement.subject())) {
                    throw new BadInputException(
                            Texts.quote(entry)
                                    + " repeats an earlier entry; make the two into one");
                }
                clauses.add(new Clause(requirement, Origin.user(flag.with(entry))));
            }
        }
        return clauses;
    }

    /** Of two clauses on one subject the later holds, and printing both could change which. */
    private static Collection<Clause> holding(List<Clause> clauses) {
        Map<Object, Clause> bySubject = new LinkedHashMap<>();
        clauses.forEach(clause -> bySubject.put(clause.requirement().subject(), clause));
        return bySubject.values();
    }

    /** Of a repeated flag only the last counts, so the entries of one list are put together. */
    private static String join(List<String> flags) {
        List<String> words = new ArrayList<>();
        Map<RequestFlag, Integer> lists = new EnumMap<>(RequestFlag.class);
        for (String text : flags) {
            int equals = text.indexOf('=');
            RequestFlag flag = equals > 2 ? BY_NAME.get(text.substring(2, equals)) : null;
            Integer at =
                    flag != null && (flag.isList() || flag == RequestFlag.REQUIRE_GPUS)
                            ? lists.putIfAbsent(flag, words.size())
                            : null;
            if (flag == null || at == null) {
                words.add(text);
            } else if (flag == RequestFlag.REQUIRE_GPUS) {
                words.set(
                        at,
                        flag.with(
                                Stream.of(words.get(at), text)
                                        .map(
                                                one ->
                                                        "("
                                                                + ShellWords.split(one)
                                                                        .getFirst()
                                                                        .substring(equals + 1)
                                                                + ")")
                                        .collect(Collectors.joining(" && "))));
            } else {
                String both =
                        ShellWords.split(words.get(at) + "," + text.substring(equals + 1))
                                .getFirst();
                words.set(at, flag.with(both.substring(equals + 1)));
            }
        }
        return String.join(" ", words);
    }
}
