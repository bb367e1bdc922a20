package dev.berth.cli.project;

import dev.berth.cli.command.Caller;
import dev.berth.cli.command.CommandFailure;
import dev.berth.cli.command.CommonFlags;
import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.Arguments;
import dev.berth.formats.flags.Flag;
import dev.berth.formats.flags.Match;
import dev.berth.formats.project.PolicyDraft;
import dev.berth.formats.text.Spelling;
import dev.berth.protocol.ControllerClient;
import dev.berth.protocol.PolicyListing;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** How the commands read and change projects and qualities of service. */
final class PolicyEdits {
    private PolicyEdits() {}

    static PolicyDraft draft(ControllerClient controller) {
        PolicyListing listing = controller.policy().show();
        return new PolicyDraft(listing.projects(), listing.qualities());
    }

    /**
     * Commands run in the daemon, so the lock keeps two edits at once from undoing each other. The
     * edit must not wait for its caller.
     */
    static synchronized PolicyDraft apply(ControllerClient controller, Consumer<PolicyDraft> edit) {
        PolicyDraft draft = draft(controller);
        edit.accept(draft);
        controller
                .policy()
                .set(draft.change())
                .ifPresent(
                        refusal -> {
                            throw new CommandFailure(refusal.detail());
                        });
        return draft;
    }

    /** Refuses a flag that the verb would ignore. */
    static void allowOnly(Arguments arguments, String verb, List<Flag> flags) {
        for (Match match : arguments.matches()) {
            if (!match.is(CommonFlags.JSON) && flags.stream().noneMatch(match::is)) {
                throw new BadInputException(
                        match.flag().dashed() + " does not go with " + verb + "; see --help");
            }
        }
    }

    /** The one operand after the verb. */
    static String operand(Arguments arguments, String example) {
        if (arguments.operands().size() != 2) {
            throw new BadInputException("give one name, as in `" + example + "`");
        }
        return arguments.operands().getLast();
    }

    /** The first operand, with the other words for each verb put right; list if there is none. */
    static String verb(Arguments arguments, List<String> verbs, Map<String, String> synonyms) {
        String typed = arguments.operands().isEmpty() ? "list" : arguments.operands().getFirst();
        return Spelling.oneOf(synonyms.getOrDefault(typed, typed), verbs, "action");
    }

    static void note(Caller caller, String note) {
        caller.printError("berth: note: " + note + "\n");
    }
}
