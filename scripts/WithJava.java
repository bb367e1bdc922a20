import java.util.ArrayList;
import java.util.List;

/** Runs a program with the path of this JVM's {@code java} as its first argument. */
final class WithJava {
    private WithJava() {}

    public static void main(String[] arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(1, System.getProperty("java.home") + "/bin/java");
        System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
    }
}
