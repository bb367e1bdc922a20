package dev.berth.formats.text;

import dev.berth.formats.BadInputException;
import dev.berth.placement.hardware.Link;

/** Link classes, as people write them. */
public final class Links {
    private Links() {}

    public static Link parse(String text) {
        return Link.parse(text)
                .orElseThrow(
                        () ->
                                new BadInputException(
                                        Texts.quote(text)
                                                + " is not a link class; closest first, they are"
                                                + " NV18 to NV1 (NV is any NVLink), PIX, PXB, PHB,"
                                                + " NODE and SYS"));
    }
}
