package dev.berth.agent.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

final class PmiServerTest {
    private static final PmiLayout LAYOUT =
            new PmiLayout("7.0", 4, "(vector,(0,2,2))", List.of(2, 3));

    private final List<String> heard = new ArrayList<>();
    private final int[] answers = new int[LAYOUT.size()];
    private final PmiServer server =
            new PmiServer(
                    PmiLayout.parse(LAYOUT.text()),
                    new PmiServer.Peers() {
                        @Override
                        public void answer(int rank, String answer) {
                            answers[rank]++;
                            heard.add(rank + ": " + answer.strip());
                        }

                        @Override
                        public void hangUp(int rank, String why) {
                            heard.add("hang up: " + why);
                        }

                        @Override
                        public void enterFence(int count, Map<String, String> published) {
                            heard.add("fence " + count + " " + new TreeMap<>(published));
                        }

                        @Override
                        public void abort(String why) {
                            heard.add("abort: " + why);
                        }
                    });

    private List<String> say(int rank, String bytes) {
        heard.clear();
        server.take(rank, answers[rank], bytes);
        return List.copyOf(heard);
    }

    private List<String> complete(int count, Map<String, String> published) {
        heard.clear();
        server.fenceCompleted(count, published);
        return List.copyOf(heard);
    }

    private static String framed(String body) {
        return "%-6d%s".formatted(body.length(), body);
    }

    @Test
    void aFenceWaitsForEveryTaskAndThenForTheOtherHosts() {
        say(2, "cmd=put kvsname=7.0 key=a value=x=1\n");
        assertThat(say(2, "cmd=barrier_in\n")).isEmpty();
        assertThat(say(3, "cmd=barrier_in\n")).containsExactly("fence 1 {a=x=1}");
        assertThat(complete(0, Map.of("b", "y"))).isEmpty();
        assertThat(complete(1, Map.of()))
                .containsExactly("2: cmd=barrier_out rc=0", "3: cmd=barrier_out rc=0");
        assertThat(say(3, "cmd=get key=b\n")).containsExactly("3: cmd=get_result rc=0 value=y");
        assertThat(say(3, "cmd=get key=c\n"))
                .containsExactly("3: cmd=get_result rc=-1 msg=key_not_found");
        say(2, "cmd=barrier_in\n");
        assertThat(say(3, "cmd=barrier_in\n")).containsExactly("fence 2 {}");
    }

    @Test
    void versionTwoIsReadInAnyPiecesAndKeepsSemicolons() {
        String said =
                "cmd=init pmi_version=2 pmi_subversion=0\n"
                        + framed("cmd=kvs-put;key=a;value=x;;y z\n;;;")
                        + framed("cmd=kvs-get;thrid=9;key=a;")
                        + framed("cmd=info-getjobattr;key=PMI_process_mapping;")
                        + framed("cmd=spawn;");
        assertThat(said.chars().mapToObj(Character::toString).flatMap(one -> say(2, one).stream()))
                .containsExactly(
                        "2: cmd=response_to_init rc=0 pmi_version=2 pmi_subversion=0",
                        "2: " + framed("cmd=kvs-put-response;rc=0;"),
                        "2: "
                                + framed(
                                        "cmd=kvs-get-response;thrid=9;rc=0;found=TRUE;value=x;;y"
                                                + " z\n"
                                                + ";;;"),
                        "2: "
                                + framed(
                                        "cmd=info-getjobattr-response;rc=0;found=TRUE;value=(vector,(0,2,2));"),
                        "2: " + framed("cmd=spawn-response;rc=-1;errmsg=not_supported;"));
    }

    @Test
    void aTaskCanWaitForAnAttributeOfItsHost() {
        assertThat(say(3, framed("cmd=info-getnodeattr;key=k;wait=FALSE;")))
                .singleElement()
                .asString()
                .endsWith("found=FALSE;");
        assertThat(say(3, framed("cmd=info-getnodeattr;key=k;wait=TRUE;"))).isEmpty();
        assertThat(say(2, framed("cmd=info-putnodeattr;key=k;value=v;")))
                .contains("3: " + framed("cmd=info-getnodeattr-response;rc=0;found=TRUE;value=v;"));
    }

    @Test
    void whatWasAnsweredBeforeARestartTakesEffectSilently() {
        answers[2] = 2;
        answers[3] = 1;
        assertThat(say(2, "cmd=put key=a value=x\ncmd=barrier_in\ncmd=get key=b\n")).isEmpty();
        assertThat(say(3, "cmd=barrier_in\ncmd=finalize\n"))
                .containsExactly("fence 1 {a=x}", "3: cmd=finalize_ack rc=0");
        assertThat(complete(1, Map.of("b", "y"))).containsExactly("2: cmd=get_result rc=0 value=y");
    }

    @Test
    void anAbortIsPassedOnOnce() {
        assertThat(say(2, "cmd=abort exitcode=7\ncmd=abort exitcode=8\n"))
                .containsExactly("abort: task 2 aborted step 7.0 with code 7");
        assertThat(say(3, framed("cmd=abort;isworld=TRUE;msg=no data;")))
                .containsExactly("abort: task 3 aborted step 7.0: no data");
    }

    @Test
    void whatIsNotPmiEndsTheConversation() {
        assertThat(say(2, "hello there\n"))
                .containsExactly("hang up: task 2 wrote something other than PMI to PMI_FD");
        assertThat(say(2, "cmd=finalize\n")).isEmpty();
        assertThat(say(3, "mcmd=spawn\nnprocs=1\n"))
                .singleElement()
                .asString()
                .contains("'spawn'", "mpiexec");
    }

    @Test
    void requestsAreLimitedInSizeAndNumber() {
        assertThat(say(2, "999999"))
                .containsExactly("hang up: task 2 sent a PMI request of more than 64 KiB");
        assertThat(say(3, "cmd=get_maxes\n".repeat(1000)))
                .hasSize(PmiServer.MAX_UNANSWERED + 1)
                .last()
                .asString()
                .startsWith("hang up");
    }

    @Test
    void whatIsPublishedIsLimited() {
        String value = "v".repeat(PmiServer.MAX_VALUE);
        assertThat(say(2, "cmd=put key=k value=v" + value + "\n"))
                .singleElement()
                .asString()
                .contains("rc=-1");
        long accepted =
                IntStream.range(0, 3000)
                        .filter(
                                key ->
                                        say(2, "cmd=put key=" + key + " value=" + value + "\n")
                                                .getFirst()
                                                .endsWith("rc=0"))
                        .count();
        assertThat(accepted)
                .isEqualTo(
                        PmiServer.MAX_PUBLISHED_BYTES / (PmiServer.MAX_KEY + PmiServer.MAX_VALUE));
    }

    @Test
    void theMappingSaysWhichRanksShareAHost() {
        assertThat(PmiLayout.mapping(new int[] {0, 0, 1, 1, 2}))
                .isEqualTo("(vector,(0,2,2),(2,1,1))");
        assertThat(PmiLayout.mapping(new int[] {0, 1, 0})).isEqualTo("(vector,(0,2,1),(0,1,1))");
        assertThat(PmiLayout.mapping(IntStream.range(0, 1000).map(rank -> rank % 4).toArray()))
                .isEqualTo("(vector,(0,4,1))");
        assertThat(PmiLayout.mapping(IntStream.range(0, 1000).map(Integer::bitCount).toArray()))
                .isEmpty();
    }
}
