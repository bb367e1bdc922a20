package dev.berth.cli.surface;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.placement.Internal;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The library's signatures, and the mark on everything else. */
final class JavaSurfaceTest {
    private static final String LIBRARY =
            "placement/.*/placement/((answer|cluster|hardware|request|view)/)?[\\w-]+\\.java";

    /** Every class has these, whether or not it declares them. */
    private static final Set<String> IMPLIED =
            Set.of("equals", "hashCode", "toString", "values", "valueOf");

    @Test
    void everyPackageIsTheLibrarysOrIsMarkedInternal() {
        for (String path : Sources.MAIN.keySet()) {
            if (path.endsWith(".java")) {
                String description = path.replaceFirst("[^/]+$", "package-info.java");
                assertThat(Sources.MAIN.getOrDefault(description, "").contains("\n@Internal\n"))
                        .as("whether %s has @Internal", description)
                        .isEqualTo(!path.matches(LIBRARY));
            }
        }
    }

    @Test
    void theJavadocLeavesOutWhatIsInternal() throws IOException {
        String pom = Files.readString(Listing.CHECKOUT.resolve("placement/pom.xml"));
        assertThat(
                        Sources.find(
                                "placement/.*/package-info.java",
                                "(?s)@Internal.*package ([\\w.]+);"))
                .isNotEmpty()
                .allMatch(pom::contains);
        Sources.MAIN.forEach(
                (path, text) -> {
                    if (path.matches(LIBRARY)) {
                        assertThat(text.replaceAll("@hidden\\s+\\*/\\s+@Internal", ""))
                                .as(path)
                                .doesNotContain("@Internal", "@hidden");
                    }
                });
    }

    @Test
    void theLibrarysSignaturesAreAsListed() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String path : Sources.MAIN.keySet()) {
            if (path.matches(LIBRARY) && !path.endsWith("package-info.java")) {
                describe(
                        Tables.type(
                                path.replaceFirst(".*/dev/berth/(.*)\\.java", "$1")
                                        .replace('/', '.')),
                        lines);
            }
        }
        Listing.named("library").check(lines);
    }

    private static void describe(Class<?> type, List<String> lines) {
        if (!Modifier.isPublic(type.getModifiers())) {
            return;
        }
        List<String> members = new ArrayList<>();
        members.add(
                type.isEnum()
                        ? "enum"
                        : type.isRecord() ? "record" : type.isInterface() ? "interface" : "class");
        Stream.of(type.getGenericInterfaces())
                .forEach(parent -> members.add("is " + parent.getTypeName()));
        Stream.of(type.getConstructors())
                .map(Constructor::toGenericString)
                .map(text -> text.replace(type.getName() + "(", "new("))
                .forEach(members::add);
        Stream.of(type.getFields())
                .filter(field -> field.getDeclaringClass() == type)
                .map(Field::toGenericString)
                .forEach(members::add);
        Stream.of(type.getMethods())
                .filter(
                        method ->
                                method.getDeclaringClass() == type
                                        && !method.isSynthetic()
                                        && !method.isAnnotationPresent(Internal.class)
                                        && !IMPLIED.contains(method.getName()))
                .map(Method::toGenericString)
                .forEach(members::add);
        for (String member : members) {
            assertThat(member).doesNotContainPattern("placement\\.(index|search|explain)\\.");
            lines.add(
                    type.getCanonicalName().replace("dev.berth.placement.", "")
                            + ": "
                            + member.replace(type.getName() + ".", "")
                                    .replaceAll("\\b(public|final) |\\b([a-z]+\\.)+(?=[A-Z])", "")
                                    .replace('$', '.'));
        }
        Stream.of(type.getDeclaredClasses()).forEach(inner -> describe(inner, lines));
    }
}
