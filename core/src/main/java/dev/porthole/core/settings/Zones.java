package dev.porthole.core.settings;

import java.time.ZoneId;
import java.time.ZoneOffset;

/** Time zones as settings spell them. */
public final class Zones {
    private Zones() {}

    /** {@code UTC} where Java says {@code Z}. */
    public static String name(ZoneId zone) {
        return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    }
}
