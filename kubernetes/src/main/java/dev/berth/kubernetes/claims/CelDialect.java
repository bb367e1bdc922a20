package dev.berth.kubernetes.claims;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;

import dev.berth.formats.text.Texts;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelMutableAst;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.ast.CelExpr.ExprKind.Kind;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.navigation.CelNavigableMutableAst;
import dev.cel.common.navigation.CelNavigableMutableExpr;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelListsExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import dev.cel.runtime.CelRuntime;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** CEL with what Kubernetes adds to it for device selectors. */
final class CelDialect {
    static final String DEVICE = "device";

    /** The function that stands in for device.attributes[...]. No selector can spell its name. */
    static final String DOMAIN = "@domain";

    /** As the API server's. */
    private static final int MAX_CHARACTERS = 10 * 1024;

    private static final int MAX_ITERATIONS = 20_000;
    private static final int MAX_REGEX_SIZE = 10_000;
    private static final Map<Class<?>, CelType> TYPES =
            Map.of(
                    List.class,
                    ListType.create(SimpleType.STRING),
                    Map.class,
                    MapType.create(SimpleType.STRING, SimpleType.DYN),
                    String.class,
                    SimpleType.STRING,
                    Boolean.class,
                    SimpleType.BOOL,
                    Long.class,
                    SimpleType.INT,
                    Double.class,
                    SimpleType.DOUBLE,
                    Amount.class,
                    OpaqueType.create("kubernetes.Quantity"),
                    Version.class,
                    OpaqueType.create("kubernetes.Semver"));
    private static final Cel CEL = new CelDialect().build();

    private final CelBuilder builder = CelFactory.plannerCelBuilder();

    private CelDialect() {}

    static CelAbstractSyntaxTree compile(String text) throws CelValidationException {
        CelMutableAst tree = CelMutableAst.fromCelAst(CEL.parse(text).getAst());
        CelNavigableMutableAst.fromAst(tree)
                .getRoot()
                .allNodes()
                .map(CelNavigableMutableExpr::expr)
                .filter(CelDialect::looksUpDomain)
                .forEach(part -> part.call().setFunction(DOMAIN));
        return CEL.check(tree.toParsedAst()).getAst();
    }

    /** A domain that a device does not have is an empty map, where CEL's own index would fail. */
    private static boolean looksUpDomain(CelMutableExpr part) {
        if (part.getKind() != Kind.CALL || !part.call().function().equals("_[_]")) {
            return false;
        }
        CelMutableExpr map = part.call().args().getFirst();
        return map.getKind() == Kind.SELECT
                && List.of("attributes", "capacity").contains(map.select().field())
                && map.select().operand().getKind() == Kind.IDENT
                && map.select().operand().ident().name().equals(DEVICE);
    }

    static CelRuntime.Program program(CelAbstractSyntaxTree tree) throws CelEvaluationException {
        return CEL.createProgram(tree);
    }

    private Cel build() {
        CelOptions options =
                CelOptions.current()
                        .maxExpressionCodePointSize(MAX_CHARACTERS)
                        .comprehensionMaxIterations(MAX_ITERATIONS)
                        .maxRegexProgramSize(MAX_REGEX_SIZE)
                        .enableRegexPartialMatch(true)
                        .enableHeterogeneousNumericComparisons(true)
                        .build();
        // A range is built before its size can be checked.
        CelListsExtensions lists =
                CelExtensions.lists(
                        EnumSet.complementOf(EnumSet.of(CelListsExtensions.Function.RANGE)));
        builder.setOptions(options)
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .addVar(DEVICE, type(Map.class))
                .setResultType(SimpleType.BOOL)
                .addCompilerLibraries(
                        CelExtensions.bindings(),
                        CelExtensions.optional(),
                        CelExtensions.strings(),
                        CelExtensions.sets(),
                        CelExtensions.comprehensions(),
                        lists)
                .addRuntimeLibraries(
                        CelExtensions.optional(),
                        CelExtensions.strings(),
                        CelExtensions.sets(),
                        CelExtensions.comprehensions(),
                        lists);
        function(
                DOMAIN,
                Map.class,
                List.of(Map.class, String.class),
                given ->
                        Objects.requireNonNullElse(((Map<?, ?>) given[0]).get(given[1]), Map.of()));
        addQuantities();
        addVersions();
        method(
                "find",
                String.class,
                String.class,
                String.class,
                (text, pattern) -> findAll(text, pattern).stream().findFirst().orElse(""));
        method("findAll", List.class, String.class, String.class, CelDialect::findAll);
        return builder.build();
    }

    private static List<String> findAll(String text, String regex) throws CelEvaluationException {
        Matcher matcher =
                parsed(
                                Optional.of(Pattern.compile(regex))
                                        .filter(pattern -> pattern.programSize() <= MAX_REGEX_SIZE),
                                regex,
                                "short enough")
                        .matcher(text);
        List<String> found = new ArrayList<>();
        while (matcher.find()) {
            found.add(matcher.group());
        }
        return found;
    }

    private void addQuantities() {
        function(
                "quantity",
                Amount.class,
                List.of(String.class),
                given -> parsed(Amount.parse((String) given[0]), given[0], "a quantity"));
        function(
                "isQuantity",
                Boolean.class,
                List.of(String.class),
                given -> Amount.parse((String) given[0]).isPresent());
        comparisons(Amount.class);
        method("isInteger", Boolean.class, Amount.class, Amount::isInteger);
        method(
                "asInteger",
                Long.class,
                Amount.class,
                amount ->
                        parsed(
                                        Optional.of(amount).filter(Amount::isInteger),
                                        amount.value(),
                                        "an integer")
                                .value()
                                .longValue());
        method(
                "asApproximateFloat",
                Double.class,
                Amount.class,
                amount -> amount.value().doubleValue());
        method("sign", Long.class, Amount.class, amount -> (long) amount.value().signum());
        method(
                "add",
                Amount.class,
                Amount.class,
                Amount.class,
                (one, other) -> new Amount(one.value().add(other.value())));
        method(
                "add",
                Amount.class,
                Amount.class,
                Long.class,
                (one, other) -> new Amount(one.value().add(BigDecimal.valueOf(other))));
        method(
                "sub",
                Amount.class,
                Amount.class,
                Amount.class,
                (one, other) -> new Amount(one.value().subtract(other.value())));
        method(
                "sub",
                Amount.class,
                Amount.class,
                Long.class,
                (one, other) -> new Amount(one.value().subtract(BigDecimal.valueOf(other))));
    }

    private void addVersions() {
        for (List<Class<?>> parameters :
                List.<List<Class<?>>>of(
                        List.of(String.class), List.of(String.class, Boolean.class))) {
            function(
                    "semver",
                    Version.class,
                    parameters,
                    given -> parsed(version(given), given[0], "a semantic version"));
            function("isSemver", Boolean.class, parameters, given -> version(given).isPresent());
        }
        comparisons(Version.class);
        method("major", Long.class, Version.class, Version::major);
        method("minor", Long.class, Version.class, Version::minor);
        method("patch", Long.class, Version.class, Version::patch);
    }

    private static Optional<Version> version(Object[] given) {
        return Version.parse((String) given[0], given.length > 1 && (Boolean) given[1]);
    }

    private static <T> T parsed(Optional<T> value, Object text, String what)
            throws CelEvaluationException {
        return value.orElseThrow(
                () -> new CelEvaluationException(Texts.quote(text.toString()) + " is not " + what));
    }

    private <T extends Comparable<T>> void comparisons(Class<T> type) {
        method(
                "compareTo",
                Long.class,
                type,
                type,
                (one, other) -> (long) Integer.signum(one.compareTo(other)));
        method(
                "isGreaterThan",
                Boolean.class,
                type,
                type,
                (one, other) -> one.compareTo(other) > 0);
        method("isLessThan", Boolean.class, type, type, (one, other) -> one.compareTo(other) < 0);
    }

    private <T> void method(
            String name, Class<?> result, Class<T> target, CelFunctionOverload.Unary<T> body) {
        add(name, true, result, List.of(target), given -> body.apply(target.cast(given[0])));
    }

    private <T, U> void method(
            String name,
            Class<?> result,
            Class<T> target,
            Class<U> parameter,
            CelFunctionOverload.Binary<T, U> body) {
        add(
                name,
                true,
                result,
                List.of(target, parameter),
                given -> body.apply(target.cast(given[0]), parameter.cast(given[1])));
    }

    private void function(
            String name, Class<?> result, List<Class<?>> parameters, CelFunctionOverload body) {
        add(name, false, result, parameters, body);
    }

    private void add(
            String name,
            boolean member,
            Class<?> result,
            List<Class<?>> parameters,
            CelFunctionOverload body) {
        String id =
                name
                        + parameters.stream()
                                .map(type -> "_" + type.getSimpleName())
                                .collect(Collectors.joining());
        List<CelType> types = parameters.stream().map(CelDialect::type).toList();
        builder.addFunctionDeclarations(
                        CelFunctionDecl.newFunctionDeclaration(
                                name,
                                member
                                        ? CelOverloadDecl.newMemberOverload(id, type(result), types)
                                        : CelOverloadDecl.newGlobalOverload(
                                                id, type(result), types)))
                .addFunctionBindings(CelFunctionBinding.from(id, parameters, body));
    }

    private static CelType type(Class<?> type) {
        return Objects.requireNonNull(TYPES.get(type));
    }
}
