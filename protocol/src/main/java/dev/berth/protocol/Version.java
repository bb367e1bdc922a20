package dev.berth.protocol;

import java.util.Objects;

/** The release of Berth that this process runs. */
public final class Version {
    public static final String CURRENT =
            Objects.requireNonNullElse(
                    Version.class.getPackage().getImplementationVersion(), "unreleased");

    private Version() {}
}
