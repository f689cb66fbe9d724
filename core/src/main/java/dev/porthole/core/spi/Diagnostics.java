package dev.porthole.core.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads query plans and a server's health. What it returns is not yet masked or redacted. */
public interface Diagnostics {
    /** The estimated plan of a statement that passes the guard and the allow-list. It notes the tables on the call. */
    Plan explain(Call call, String sql, List<@Nullable Object> parameters);

    Health health(Call call);
}
