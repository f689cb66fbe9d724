package dev.porthole.credentials.audit;

import dev.porthole.core.PortholeException;
import dev.porthole.core.spi.AuditEntry;
import dev.porthole.core.spi.AuditTrail;
import dev.porthole.credentials.config.Config;
import dev.porthole.credentials.config.ConfigFile;
import dev.porthole.credentials.files.FileErrors;
import dev.porthole.credentials.files.OwnerOnly;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends each call with one write, which the system keeps whole among those of other processes. The file is opened
 * anew each second, so that one that was rotated or deleted is noticed.
 */
public final class FileAuditTrail implements AuditTrail {
    private static final long ROOM_FOR_A_LINE = 65_536;

    private final ConfigFile config;
    private final Consumer<String> warnings;
    private @Nullable OutputStream out;
    private @Nullable Path openPath;
    private long openedSecond;
    private long turnedOverDay;
    private boolean mayEndMidLine = true;
    private boolean warned;

    /** If the trail is optional, {@code warnings} is told once each time that it becomes unwritable. */
    public FileAuditTrail(ConfigFile config, Consumer<String> warnings) {
        this.config = config;
        this.warnings = warnings;
    }

    @Override
    public void record(AuditEntry entry) {
        Config.Audit settings = settings();
        long now = System.currentTimeMillis();
        byte[] line = AuditLine.of(entry, now);
        synchronized (this) {
            try {
                stream(settings, now).write(line);
                warned = false;
            } catch (IOException failure) {
                failed(settings, failure);
            }
        }
    }

    @Override
    public synchronized void requireReady() {
        Config.Audit settings = config.current().audit();
        if (!settings.required()) {
            return;
        }
        try {
            OutputStream stream = stream(settings, System.currentTimeMillis());
            if (!Files.isRegularFile(settings.path())) {
                // Only a write tells whether a device or a pipe takes one.
                stream.write('\n');
            } else if (settings.path().toFile().getUsableSpace() < ROOM_FOR_A_LINE) {
                throw new IOException("its disk is full");
            }
        } catch (IOException failure) {
            failed(settings, failure);
        }
    }

    /** The call has just looked at the config file. If that is damaged, the call has failed for it already. */
    private Config.Audit settings() {
        try {
            return config.latest().audit();
        } catch (PortholeException damaged) {
            return Config.Audit.of(Map.of(), config.folder());
        }
    }

    private OutputStream stream(Config.Audit settings, long now) throws IOException {
        Path path = settings.path();
        long second = now / 1_000;
        // A required trail must not lose even a second's lines to a deleted file.
        if (out != null && second == openedSecond && path.equals(openPath) && !settings.required()) {
            return out;
        }
        closeStream();
        turnOver(settings, now / AuditLine.DAY_MILLIS);
        OwnerOnly.createIfMissing(path);
        // Unlike a channel, this stream survives an interrupt; unlike a FileOutputStream, it lets Windows rename the
        // file.
        OutputStream opened = Files.newOutputStream(path, StandardOpenOption.APPEND);
        out = opened;
        openPath = path;
        openedSecond = second;
        if (mayEndMidLine && endsMidLine(path)) {
            opened.write('\n');
        }
        mayEndMidLine = false;
        return opened;
    }

    private void turnOver(Config.Audit settings, long today) {
        if (today == turnedOverDay && settings.path().equals(openPath)) {
            return;
        }
        turnedOverDay = today;
        try {
            new DayFiles(settings.path()).turnOver(today, settings.keepDays());
        } catch (IOException | PortholeException failure) {
            warnings.accept("Earlier days of the audit trail " + settings.path() + " could not be set aside: "
                    + failure.getMessage());
        }
    }

    /** A full disk can cut a line short, and the next one must not be glued to it. */
    private static boolean endsMidLine(Path path) throws IOException {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            return false;
        }
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            long length = file.length();
            file.seek(Math.max(0, length - 1));
            // A file that has grown since was only half-way through another process's line.
            return length > 0 && file.read() != '\n' && file.length() == length;
        }
    }

    private void failed(Config.Audit settings, IOException failure) {
        closeStream();
        mayEndMidLine = true;
        String problem =
                "The audit trail " + settings.path() + " cannot be written: " + FileErrors.reason(failure) + ".";
        if (settings.required()) {
            throw PortholeException.notAllowed(
                    problem + " It is required, so the call is refused.",
                    "Ask the owner to free some space, or to correct audit.path or its permissions.");
        }
        if (!warned) {
            warned = true;
            warnings.accept(problem + " Calls go on without it.");
        }
    }

    private void closeStream() {
        try {
            if (out != null) {
                out.close();
            }
        } catch (IOException failure) {
            warnings.accept(
                    "The audit trail " + openPath + " may have lost lines: " + FileErrors.reason(failure) + ".");
        } finally {
            out = null;
        }
    }
}
