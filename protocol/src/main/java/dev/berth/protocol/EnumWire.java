package dev.berth.protocol;

import com.google.protobuf.ProtocolMessageEnum;

import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * Pairs an enum of the model with one of a .proto file by name: PIX is LINK_PIX where the first
 * code is LINK_UNSPECIFIED. The file alone fixes the numbers, so the model's order is free to
 * change. A constant without a code fails at once.
 */
final class EnumWire<M extends Enum<M>, W extends Enum<W> & ProtocolMessageEnum> {
    private final Map<M, W> codes;
    private final Map<W, M> constants;

    EnumWire(Class<M> model, Class<W> wire) {
        codes = new EnumMap<>(model);
        constants = new EnumMap<>(wire);
        String prefix = wire.getEnumConstants()[0].name().replace("UNSPECIFIED", "");
        for (M constant : model.getEnumConstants()) {
            W code = Enum.valueOf(wire, prefix + constant.name());
            codes.put(constant, code);
            constants.put(code, constant);
        }
    }

    W encode(M constant) {
        return Objects.requireNonNull(codes.get(constant));
    }

    M decode(W code) {
        M constant = constants.get(code);
        if (constant == null) {
            throw Wire.unknown(code.getDeclaringClass().getSimpleName());
        }
        return constant;
    }
}
