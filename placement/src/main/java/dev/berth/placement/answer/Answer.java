package dev.berth.placement.answer;

import dev.berth.placement.view.Placement;

import java.util.List;
import java.util.Optional;

/**
 * All that the placer has to say about a request.
 *
 * @param placement present for {@link Verdict#NOW}
 * @param invalid present for {@link Verdict#INVALID}
 * @param explanation present for {@link Verdict#LATER} and {@link Verdict#NEVER}, unless the answer
 *     is brief
 */
public record Answer(
        Verdict verdict,
        Optional<Placement> placement,
        List<Note> notes,
        Optional<Invalid> invalid,
        Optional<Explanation> explanation) {
    public Answer {
        notes = List.copyOf(notes);
        if (placement.isPresent() != (verdict == Verdict.NOW)
                || invalid.isPresent() != (verdict == Verdict.INVALID)) {
            throw new IllegalArgumentException("the answer's parts do not suit " + verdict);
        }
    }
}
