package dev.berth.formats.tree;

import dev.berth.formats.text.Texts;

import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Feeds YAML to a builder. Only events are read, so no tag can construct anything. */
final class YamlEvents {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Pattern BARE_HOST_LIST = Pattern.compile("\\w\\[\\d");

    private YamlEvents() {}

    static void feed(String pasted, TreeBuilder builder) {
        // Indentation copied from a web page is made of no-break spaces.
        String text = pasted.replace('\u00a0', ' ');
        LoadSettings settings = LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();
        int line = 1;
        try {
            for (Event event : new Parse(settings).parseString(text)) {
                line = lineOf(event.getStartMark(), line);
                feed(event, line, builder);
            }
        } catch (MarkedYamlEngineException failure) {
            int at = lineOf(failure.getProblemMark(), line);
            throw builder.fault(at, "this is not valid YAML: " + explain(failure, text, at));
        } catch (ReaderException failure) {
            String character = Character.toString(failure.getCodePoint());
            int at = (int) text.substring(0, text.indexOf(character) + 1).lines().count();
            throw builder.fault(at, "remove the control character " + Texts.quote(character));
        } catch (YamlEngineException | IllegalArgumentException failure) {
            throw builder.fault(
                    line,
                    "this is not valid YAML: "
                            + Texts.shorten(String.valueOf(failure.getMessage())));
        }
    }

    private static void feed(Event event, int line, TreeBuilder builder) {
        if (event instanceof ScalarEvent scalar) {
            Node.Shape plain =
                    NULLS.contains(scalar.getValue()) ? Node.Shape.NOTHING : Node.Shape.PLAIN;
            builder.scalar(
                    scalar.getValue(),
                    scalar.isPlain() ? plain : Node.Shape.QUOTED,
                    line,
                    anchorOf(scalar));
        } else if (event instanceof MappingStartEvent start) {
            builder.start(Node.Shape.MAP, line, anchorOf(start));
        } else if (event instanceof SequenceStartEvent start) {
            builder.start(Node.Shape.LIST, line, anchorOf(start));
        } else if (event instanceof CollectionEndEvent) {
            builder.end();
        } else if (event instanceof AliasEvent alias) {
            builder.alias(alias.getAlias().getValue(), line);
        }
    }

    private static String explain(MarkedYamlEngineException failure, String text, int line) {
        String source = text.lines().skip(line - 1L).findFirst().orElse("");
        String context = String.valueOf(failure.getContext());
        int opened = lineOf(failure.getContextMark(), line);
        if (source.contains("\t")) {
            return "the line has a tab; use spaces";
        }
        if (source.startsWith("```") || source.startsWith(">")) {
            return "remove the " + (source.startsWith(">") ? ">" : "```") + " left from pasting";
        }
        if (context.contains("flow") && BARE_HOST_LIST.matcher(source).find()) {
            return "inside {...} or [...], put quotes around a host list, as in \"gpu[01-04]\"";
        }
        if (context.contains("flow") || context.contains("quoted")) {
            return "a bracket or quote opened on line "
                    + opened
                    + " is not closed, or a comma is missing";
        }
        if (context.contains("simple key")) {
            return "line " + opened + " has no colon; write key: value";
        }
        if (context.contains("block") || failure.getProblem().contains("not allowed here")) {
            return "check that this line is indented like its neighbours, that the one above"
                    + " reads key: value, and that a value with a colon is in quotes";
        }
        return Texts.printable(failure.getProblem());
    }

    private static @Nullable String anchorOf(NodeEvent event) {
        return event.getAnchor().map(Anchor::getValue).orElse(null);
    }

    private static int lineOf(Optional<Mark> mark, int otherwise) {
        return mark.isPresent() ? mark.get().getLine() + 1 : otherwise;
    }
}
