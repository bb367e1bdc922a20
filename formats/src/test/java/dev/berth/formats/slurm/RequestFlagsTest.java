package dev.berth.formats.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.formats.BadInputException;
import dev.berth.formats.flags.FlagParser;
import dev.berth.placement.answer.Suggestion;
import dev.berth.placement.answer.Verdict;
import dev.berth.placement.request.Clause;
import dev.berth.placement.request.Origin;
import dev.berth.placement.request.Quantity;
import dev.berth.placement.request.Request;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Count;
import dev.berth.placement.request.Requirement.Devices;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.Optional;

class RequestFlagsTest {
    @Test
    void eachEntryOfAListIsAClauseThatStandsAlone() {
        Request request = RequestFlags.parse("-c8 --gres gpu,nic:ConnectX-6:2 --mem=16G");
        assertThat(request.shape().requirements())
                .containsExactly(
                        new Count(Quantity.CPUS_PER_TASK, 8),
                        Devices.gpus(Devices.Scope.HOST, 1),
                        Devices.of(Devices.Scope.HOST, "nic", "ConnectX-6", 2),
                        new Count(Quantity.MEMORY_PER_HOST, 16384));
        assertThat(RequestFlags.print(request))
                .isEqualTo("-c8 --gres=gpu,nic:ConnectX-6:2 --mem=16G");
        assertThat(RequestFlags.print(request.clauses().get(2)))
                .isEqualTo("--gres=nic:ConnectX-6:2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    -N2-4 -n 8 -c2 -c4                  → --nodes=2-4 --ntasks=8 --cpus-per-task=4
                    -G 'gh200:1|h100:2'                 → --gpus='gh200:1|h100:2'
                    --gpus=a100:1,t4:2                  → --gpus=a100:1,t4:2
                    --gpus-per-node=2 --gres=nic        → --gres=gpu:2,nic:1
                    --gres=gpu:1g.5gb,gres/fpga=1k      → --gres=gpu:1g.5gb:1,fpga:1024
                    --gres='gpu:RTX 5000|gpu:t4:2,nic'  → --gres='gpu:RTX_5000:1|gpu:t4:2,nic:1'
                    --gres=shard:a100:12                → --gres=shard:a100:12
                    --gres=none -C '' -x '' -n1         → --ntasks=1
                    --tres-per-task=cpu=4,gres/gpu:t4=1,gres/nic:1 → --cpus-per-task=4 --gpus-per-task=t4:1 --tres-per-task=gres/nic:1
                    --gpus-per-socket=1 -B '2:*:1'      → --gpus-per-socket=1 --sockets-per-node=2 --threads-per-core=1
                    --gpu-share=.25                     → --gpu-share=0.25
                    --gpu-share=1                       → --gpu-share=1
                    --gpu-share=a30:10240               → --gpu-share=a30:10G
                    --gpu-link=nv --nic-link=SOC        → --gpu-link=NV1 --nic-link=SYS
                    --gpu-link=PIX --gpu-link=best      → --gpu-link=best
                    --mem=0 --tmp=1024G --gpu-mem=10g   → --mem=0 --tmp=1T --gpu-mem=10G
                    --hint=nomultithread                → --threads-per-core=1
                    --threads-per-core=2 --hint=nomultithread → --threads-per-core=2
                    --even --exclusive --same-gpu-model → --even --exclusive --same-gpu-model
                    --gres-flags=enforce-binding,allow-task-sharing → --gres-flags=enforce-binding
                    -w n1,n2 -x m[1-3] -p a,b --site=x  → --nodelist='n[1-2]' --exclude='m[1-3]' --partition=a,b --site=x
                    -C 'a|b&c,!d'                       → --constraint='(a|b)&c&!d'
                    -C '[r1|r2] & ib*2'                 → --constraint='[r1|r2]&ib*2'
                    -C '[(a&b)*4&c*1]'                  → --constraint='(a&b)*4&c*1'
                    --switches=1@10:00                  → --switches=1
                    -m '*:block:cyclic,Pack'            → --distribution=block:block
                    --exclusive=user -B 2-4:8           → --exclusive --sockets-per-node=2 --cores-per-socket=8
                    --cpu-bind=map_ldom:1,0             → --cpu-bind=mask_ldom:0x2,0x1
                    --cpu-bind=rank_ldom                → --cpu-bind=ldoms
                    -m plane=4                          → --distribution=plane=4:cyclic
                    --cpu-bind=v,map_cpu:0*2,0x4        → --cpu-bind=mask_cpu:0x1,0x1,0x10
                    --cpu_bind=q --gpu-bind=verbose,single:2 --mem-bind=local → --gpu-bind=single:2 --mem-bind=local
                    --cpu-bind=ldoms --gpu-bind=mask_gpu:3,c → --cpu-bind=ldoms --gpu-bind=mask_gpu:0x3,0xc
                    """)
    void meansTheSameWhenWrittenBack(String typed, String spelt) {
        Request request = RequestFlags.parse(typed);
        assertThat(RequestFlags.parse(RequestFlags.print(request)).shape())
                .isEqualTo(request.shape());
        Request unworded = Request.of(request.shape().requirements().toArray(Requirement[]::new));
        assertThat(RequestFlags.print(unworded)).isEqualTo(spelt);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '→',
            quoteCharacter = '`',
            textBlock =
                    """
                    --gpus=two             → --gpus=two: 'two' is not a number of GPUs
                    --gpus=0.5             → for part of a card use --gpu-share
                    --gpus=-1              → -1 is too small
                    -n 0                   → -n 0: 0 is too small; the least is 1
                    -c99999999999999999999 → is too large
                    --mem=lots             → 'lots' is not a size
                    --gres=gpu:x:y         → is not KIND[:TYPE][:N]
                    --gres=nic:1,nic:1     → repeats an earlier entry
                    --gres='gpu:1|h100:2'  → alternatives must be of one kind
                    --gres-flags=enforce   → did you mean enforce-binding?
                    --gpu-link=close       → is not a link class
                    --gpu-share=1.5        → more than one card
                    --gpu-share=0          → no part of a card
                    -C 'a&'                → expected a feature at the end
                    -C '(a|b'              → expected ) at the end
                    -C '((((((((((((((((((a' → nested too deeply
                    -m arbitrary           → unknown order 'arbitrary'
                    --cpu-bind=map_cpu     → map_cpu needs a value
                    --tres-per-task=license/x:1 → is not something a task can have
                    --gpus 2 train.py      → 'train.py' is not a flag
                    """)
    void saysWhatIsWrong(String typed, String message) {
        assertThatThrownBy(() -> RequestFlags.parse(typed))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aStrongerSourceSetsAsideAnotherWayOfSayingTheSame() {
        FlagParser parser = FlagParser.anyOrder(RequestFlags.FLAGS);
        Request request =
                RequestFlags.read(
                        parser.parse(List.of("--mem-per-gpu=2G"))
                                .over(parser.parse(List.of("--mem=1G", "-c2"), "job.sh:2")));
        assertThat(RequestFlags.print(request)).isEqualTo("-c2 --mem-per-gpu=2G");
    }

    @Test
    void aSuggestionKeepsTheUsersStyle() {
        Clause from = RequestFlags.parse("--gpus-per-node=9").clauses().getFirst();
        Clause to = new Clause(Devices.gpus(Devices.Scope.HOST, 8), Origin.SUGGESTED);
        Suggestion.Change change =
                new Suggestion.Change(
                        Suggestion.Change.Kind.FEWER, Optional.of(from), Optional.of(to));
        assertThat(
                        RequestFlags.print(
                                new Suggestion(
                                        RequestFlags.parse("-c 2").plus(to),
                                        List.of(change),
                                        Verdict.NOW)))
                .isEqualTo("-c 2 --gpus-per-node=8");
    }
}
