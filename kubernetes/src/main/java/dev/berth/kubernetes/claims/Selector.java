package dev.berth.kubernetes.claims;

import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.DevicePredicates;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.navigation.CelNavigableAst;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelEvaluationListener;
import dev.cel.runtime.CelRuntime;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;

/** A compiled CEL selector, which remembers its answers. Thread-safe. */
final class Selector {
    /** The answer for one device. With a fault, it is neither yes nor no. */
    record Answer(boolean matches, Optional<String> fault) {
        static Answer failed(String fault) {
            return new Answer(false, Optional.of(fault));
        }
    }

    private static final int MAX_SELECTORS = 512;
    private static final int MAX_ANSWERS = 4096;
    private static final int MAX_STEPS = 20_000;
    private static final int MAX_VALUE_SIZE = 4096;
    private static final Map<String, Selector> SELECTORS = new ConcurrentHashMap<>();

    private final CelRuntime.@Nullable Program program;
    private final String rejection;
    private final boolean readsIdentity;
    private final Map<Device, Answer> answers = new ConcurrentHashMap<>();

    private Selector(
            CelRuntime.@Nullable Program program, String rejection, boolean readsIdentity) {
        this.program = program;
        this.rejection = rejection;
        this.readsIdentity = readsIdentity;
    }

    static Selector of(String text) {
        return remembered(SELECTORS, MAX_SELECTORS, text, Selector::compile);
    }

    /** Why it does not compile, if it does not. */
    Optional<String> rejection() {
        return program == null ? Optional.of(rejection) : Optional.empty();
    }

    boolean readsIdentity() {
        return readsIdentity;
    }

    Answer answer(Device device) {
        return remembered(
                answers, MAX_ANSWERS, readsIdentity ? device : device.anonymous(), this::evaluate);
    }

    /** The placer passes over a device with a fault; {@link ClaimRequests} reports it. */
    DevicePredicates.Compiled forPlacer() {
        return program == null
                ? new DevicePredicates.Rejected(rejection)
                : new DevicePredicates.Accepted(device -> answer(device).matches(), readsIdentity);
    }

    private static <K, V> V remembered(Map<K, V> cache, int most, K key, Function<K, V> compute) {
        V value = cache.get(key);
        if (value == null) {
            value = compute.apply(key);
            if (cache.size() >= most) {
                cache.clear();
            }
            cache.put(key, value);
        }
        return value;
    }

    private static Selector compile(String text) {
        try {
            CelAbstractSyntaxTree tree = CelDialect.compile(text);
            return new Selector(
                    CelDialect.program(tree),
                    "",
                    CelNavigableAst.fromAst(tree)
                            .getRoot()
                            .allNodes()
                            .anyMatch(node -> mayReadIdentity(node.expr())));
        } catch (CelValidationException invalid) {
            return new Selector(
                    null,
                    invalid.getErrors().getFirst().getMessage().replace(" (in container '')", ""),
                    false);
        } catch (CelEvaluationException invalid) {
            return new Selector(null, plain(invalid), false);
        }
    }

    /** Errs towards yes: anything but a look-up by a fixed name could come upon one. */
    private static boolean mayReadIdentity(CelExpr part) {
        return switch (part.getKind()) {
            case SELECT -> Published.isIdentity(part.select().field());
            case CONSTANT ->
                    part.constant().getKind() == CelConstant.Kind.STRING_VALUE
                            && Published.isIdentity(part.constant().stringValue());
            // That is the variable of cel.bind, which does not loop.
            case COMPREHENSION -> !part.comprehension().iterVar().equals("#unused");
            case MAP -> true;
            case CALL -> {
                List<CelExpr> arguments = part.call().args();
                yield switch (part.call().function()) {
                    case "_[_]", "_[?_]", CelDialect.DOMAIN ->
                            arguments.get(1).getKind() != Kind.CONSTANT;
                    case "@in" ->
                            arguments.get(0).getKind() != Kind.CONSTANT
                                    && arguments.get(1).getKind() != Kind.LIST;
                    case "size", "format" -> true;
                    default -> false;
                };
            }
            case IDENT, LIST, STRUCT, NOT_SET -> false;
        };
    }

    private Answer evaluate(Device device) {
        if (program == null) {
            return Answer.failed(rejection);
        }
        Meter meter = new Meter();
        try {
            Object result =
                    program.trace(Map.of(CelDialect.DEVICE, Published.variable(device)), meter);
            return !meter.fault.isEmpty()
                    ? Answer.failed(meter.fault)
                    : result instanceof Boolean matches
                            ? new Answer(matches, Optional.empty())
                            : Answer.failed("it gives neither true nor false");
        } catch (CelEvaluationException | IllegalStateException fault) {
            return Answer.failed(meter.fault.isEmpty() ? plain(fault) : meter.fault);
        }
    }

    private static String plain(Exception fault) {
        return String.valueOf(fault.getMessage())
                .replaceFirst("^evaluation error( at \\S+)?: ", "")
                .replaceFirst(
                        "^key ('.*') is not present in map.*",
                        "it has no $1; test for that with has()")
                .replaceFirst(
                        "(?s)^Function '\\w+' failed with arg.*",
                        fault.getCause() == null
                                ? "a function failed"
                                : Matcher.quoteReplacement(
                                        String.valueOf(fault.getCause().getMessage())))
                .replaceFirst("(?s)\\. Overload candidates.*|\\.$", "");
    }

    /** Stops an evaluation that takes too long, builds too much or meets an unread value. */
    private static final class Meter implements CelEvaluationListener {
        private int steps;
        private String fault = "";

        @Override
        public void callback(CelExpr part, Object value) {
            int size =
                    value instanceof String text
                            ? text.length()
                            : value instanceof Collection<?> items ? items.size() : 0;
            if (++steps > MAX_STEPS || size > MAX_VALUE_SIZE) {
                fault = "it costs too much to evaluate";
            } else if (Published.UNREAD.equals(value) && part.getKind() != Kind.IDENT) {
                fault = "Berth does not read attributes that are lists";
            }
            if (!fault.isEmpty()) {
                throw new IllegalStateException(fault);
            }
        }
    }
}
