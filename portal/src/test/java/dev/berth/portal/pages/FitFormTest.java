package dev.berth.portal.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.formats.slurm.RequestFlags;
import dev.berth.formats.slurm.job.PastedRequest;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Requirement;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;

final class FitFormTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--gpus='RTX 5000:2' -c4 --mem=8G -N1-2 --gpu-link=NV --gres=nic:ConnectX-6:1 -t"
                        + " 1:00:00",
                "--gres=gpu:a100:2,nic,fpga:1 --exclusive",
                "--gpus='a:1|b:2' --gres=nic:2 --gpu-link=NV4",
                "--gpus=4 --gres=gpu:2 -C 'a&b'"
            })
    void flagsMeanTheSameAfterGoingThroughTheForm(String flags) {
        FitForm form = FitForm.of(PastedRequest.read(flags));
        String posted =
                FitForm.flags(
                        name ->
                                switch (name) {
                                    case "rest" -> form.rest();
                                    case "each" -> form.gpusAreEach() ? "yes" : "";
                                    default -> form.field(name);
                                });
        assertThat(requirements(posted)).containsExactlyInAnyOrderElementsOf(requirements(flags));
    }

    private static List<Requirement> requirements(String flags) {
        return RequestFlags.read(PastedRequest.read(flags).arguments()).clauses().stream()
                .map(Clause::requirement)
                .toList();
    }
}
