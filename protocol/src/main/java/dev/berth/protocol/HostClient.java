package dev.berth.protocol;

import static dev.berth.protocol.ControllerClient.call;

import dev.berth.protocol.wire.ControllerGrpc;
import dev.berth.protocol.wire.DrainCall;
import dev.berth.protocol.wire.ShowUseCall;
import dev.berth.protocol.wire.SurveyCall;
import dev.berth.protocol.wire.SurveysGrpc;

import io.grpc.Channel;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One user's calls about the hosts' health and use. They block and fail as {@link
 * ControllerClient}'s do.
 */
public final class HostClient {
    private final ControllerGrpc.ControllerBlockingStub stub;

    HostClient(Channel channel) {
        stub = ControllerGrpc.newBlockingStub(channel);
    }

    /**
     * Drains a device of each host, or with no name the host itself. With no reason it ends the
     * drain.
     */
    public void drain(List<String> hosts, String device, Optional<String> reason) {
        DrainCall.Builder call = DrainCall.newBuilder().addAllHosts(hosts).setDevice(device);
        reason.ifPresent(call::setReason);
        var _ = call(stub::drain, call.build());
    }

    public List<GpuUse> gpuUse() {
        return Wire.map(
                call(stub::showUse, ShowUseCall.getDefaultInstance()).getUsesList(),
                QueryWire::decode);
    }

    /** By host, for those whose agents have connected since the controller started. */
    public Map<String, Enforcement> enforcement() {
        Map<String, Enforcement> byHost = new HashMap<>();
        for (var alike :
                call(stub::showUse, ShowUseCall.newBuilder().setEnforcement(true).build())
                        .getEnforcingList()) {
            Enforcement enforcement = Enforcement.decode(alike.getEnforcement());
            alike.getHostsList().forEach(host -> byHost.put(host, enforcement));
        }
        return byHost;
    }

    public HostSurvey survey(SurveyCall query) {
        SurveysGrpc.SurveysBlockingStub surveys = SurveysGrpc.newBlockingStub(stub.getChannel());
        return HostSurvey.decode(
                query.hasWanted()
                        ? call(surveys::searchHosts, query)
                        : call(surveys::surveyHosts, query));
    }
}
