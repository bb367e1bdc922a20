package dev.berth.cli.docs;

import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README or a page of the manual: its commands, and what else can be checked. */
public final class Page {
    public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

    /** Ends every complaint about a block. */
    public static final String HOW_TO_MEND =
            """
            Mend the page or the product. Files and programs that pages name are in
            cli/src/test/docs, which also stands in for /etc, /tmp and /backups. These comments,
            each on a line above the block, are invisible to readers:
              <!-- before: COMMAND -->            prepares for the block
              <!-- exits 4 -->                    one of its commands is meant to exit so
              <!-- `42` stands for: $(COMMAND) -->  replaces a word in it
              <!-- not run: REASON -->            it needs root, another machine or a real GPU
              <!-- not run `bench/`: REASON -->   likewise, for the page's lines that begin so
            A block that holds no commands takes another language, such as ```text.
            In a transcript, a line of ... stands for any lines, and `$ cat FILE` makes the file.
            """;

    private static final Pattern MARK =
            Pattern.compile(
                    "<!-- (?:before: (?<before>.+)|exits (?<status>\\d+)|`(?<word>.+?)` stands for:"
                            + " (?<value>.+)|not run(?: `(?<prefix>.+?)`)?: (?<reason>.+)) -->");
    private static final Set<String> SHELLS = Set.of("sh", "bash", "shell", "console");

    /** Some text of the page, and where it is. */
    public record Found(String place, String text) {}

    /**
     * A shell block, or one command of a transcript.
     *
     * @param shown the output, if this is from a transcript
     */
    public record Example(
            String place,
            String commands,
            Optional<String> shown,
            List<String> before,
            Map<String, String> standIns,
            Set<Integer> statuses) {}

    private final Path file;
    private final List<Example> examples = new ArrayList<>();
    private final List<Found> notRun = new ArrayList<>();
    private final List<Found> spans = new ArrayList<>();
    private final List<Found> links = new ArrayList<>();
    private final Set<String> anchors = new HashSet<>();
    private final List<String> faults = new ArrayList<>();
    private final List<String> skippedPrefixes = new ArrayList<>();

    public Page(Path file) throws IOException {
        this.file = file;
        visit(
                Parser.builder()
                        .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
                        .build()
                        .parse(Files.readString(file)));
    }

    public static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(new Page(CHECKOUT.resolve("README.md"))));
        try (Stream<Path> files = Files.list(CHECKOUT.resolve("docs"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".md")).sorted().toList()) {
                pages.add(new Page(file));
            }
        }
        return pages;
    }

    private void visit(Node node) {
        switch (node) {
            case FencedCodeBlock block -> read(block);
            case Code code -> spans.add(new Found(place(code), code.getLiteral()));
            case Link link -> links.add(new Found(place(link), link.getDestination()));
            case Image image -> links.add(new Found(place(image), image.getDestination()));
            case Heading heading -> anchor(heading);
            default -> {}
        }
        for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
            visit(child);
        }
    }

    /** As GitHub names them. */
    private void anchor(Heading heading) {
        String name =
                TextContentRenderer.builder()
                        .build()
                        .render(heading)
                        .strip()
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N} _-]", "")
                        .replace(' ', '-');
        String unique = name;
        for (int repeat = 1; !anchors.add(unique); repeat++) {
            unique = name + "-" + repeat;
        }
    }

    private void read(FencedCodeBlock block) {
        String place = place(block);
        String text = block.getLiteral();
        boolean isTranscript = text.startsWith("$ ");
        if (!isTranscript && !SHELLS.contains(block.getInfo())) {
            if (block.getInfo().isEmpty()) {
                faults.add(place + ": write ```sh if the block holds commands, or else ```text");
            }
            return;
        }
        List<String> before = new ArrayList<>();
        Map<String, String> standIns = new LinkedHashMap<>();
        Set<Integer> statuses = new HashSet<>();
        boolean runs = true;
        for (Node above = block.getPrevious();
                above instanceof HtmlBlock comment;
                above = above.getPrevious()) {
            Matcher mark = MARK.matcher(comment.getLiteral().strip());
            if (!mark.matches()) {
                faults.add(place(comment) + ": this comment is not one of the marks");
            } else if (mark.group("before") != null) {
                before.addFirst(mark.group("before"));
            } else if (mark.group("status") != null) {
                statuses.add(Integer.valueOf(mark.group("status")));
            } else if (mark.group("word") != null) {
                standIns.put(mark.group("word"), mark.group("value"));
            } else if (mark.group("prefix") != null) {
                skippedPrefixes.add(mark.group("prefix"));
            } else {
                runs = false;
            }
        }
        for (String part :
                isTranscript ? text.substring(2).split("(?m)^\\$ ", -1) : new String[] {text}) {
            String[] halves = isTranscript ? part.split("(?<!\\\\)\n", 2) : new String[] {part};
            StringBuilder commands = new StringBuilder();
            for (String line : halves[0].split("(?<!\\\\)\n", -1)) {
                if (runs && skippedPrefixes.stream().noneMatch(line::startsWith)) {
                    commands.append(line).append('\n');
                } else {
                    notRun.add(new Found(place, line.replace("\\\n", " ")));
                }
            }
            if (!commands.toString().isBlank()) {
                examples.add(
                        new Example(
                                place,
                                commands.toString().strip(),
                                isTranscript ? Optional.of(halves[1]) : Optional.empty(),
                                List.copyOf(before),
                                standIns,
                                statuses));
                before.clear();
            }
        }
    }

    private String place(Node node) {
        return node.getSourceSpans().isEmpty()
                ? name()
                : name() + ":" + (node.getSourceSpans().getFirst().getLineIndex() + 1);
    }

    public String name() {
        return CHECKOUT.relativize(file).toString();
    }

    public Path file() {
        return file;
    }

    public List<Example> examples() {
        return examples;
    }

    /** The command lines that a mark keeps from running. */
    public List<Found> notRun() {
        return notRun;
    }

    public List<Found> spans() {
        return spans;
    }

    public List<Found> links() {
        return links;
    }

    public Set<String> anchors() {
        return anchors;
    }

    /** Blocks of which it is not known whether or how to run them. */
    public List<String> faults() {
        return faults;
    }
}
