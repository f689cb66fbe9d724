package dev.porthole.credentials.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.porthole.core.AccessToken;
import dev.porthole.core.PortholeException;
import dev.porthole.core.answer.Document;
import dev.porthole.core.env.Secret;
import dev.porthole.core.settings.Fields;
import dev.porthole.core.spi.Storage;
import dev.porthole.credentials.files.FolderLock;
import dev.porthole.credentials.files.KeyFile;
import dev.porthole.credentials.files.VersionedFile;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** tokens.json. A token is 256 random bits, which nobody can search for, so a fast hash of it is safe to keep. */
public final class TokenFile extends VersionedFile<List<TokenFile.Entry>> implements Storage.Tokens {
    /** Lets secret scanners know a token when they see one. */
    private static final String PREFIX = "porthole_";

    /** A token and the SHA-256 of its value. */
    public record Entry(AccessToken token, String sha256) {}

    public TokenFile(Path folder) {
        super(folder.resolve("tokens.json"));
    }

    @Override
    public List<AccessToken> all() {
        return current().stream().map(Entry::token).toList();
    }

    @Override
    public Optional<Secret> create(AccessToken token) {
        Secret bearer = new Secret(PREFIX + HexFormat.of().formatHex(KeyFile.randomKey()));
        boolean added = change(entries ->
                entries.stream().noneMatch(named(token.name())) && entries.add(new Entry(token, hash(bearer))));
        return added ? Optional.of(bearer) : Optional.empty();
    }

    @Override
    public boolean revoke(String name) {
        return change(entries -> entries.removeIf(named(name)));
    }

    @Override
    public Optional<AccessToken> provenBy(Secret bearer) {
        byte[] shown = hash(bearer).getBytes(UTF_8);
        return current().stream()
                .filter(entry -> MessageDigest.isEqual(shown, entry.sha256().getBytes(UTF_8)))
                .map(Entry::token)
                .findFirst();
    }

    @Override
    protected List<Entry> interpret(Map<String, Object> object) {
        List<Entry> entries = new ArrayList<>();
        for (Map<?, ?> item : new Fields(object, List.of("version", "tokens")).objects("tokens")) {
            Fields fields = new Fields(item, List.of("name", "envs", "created", "sha256"));
            AccessToken token = new AccessToken(fields.requiredText("name"), fields.texts("envs"), created(fields));
            entries.add(new Entry(token, fields.requiredText("sha256")));
        }
        return List.copyOf(entries);
    }

    /** Applies {@code edit}, which says whether it changed the list, to the file as it is under the lock. */
    private boolean change(Predicate<List<Entry>> edit) {
        return FolderLock.holding(path(), () -> {
            List<Entry> entries = new ArrayList<>(current());
            boolean changed = edit.test(entries);
            if (changed) {
                write(Map.of("tokens", entries.stream().map(TokenFile::toJson).toList()));
            }
            return changed;
        });
    }

    private static Predicate<Entry> named(String name) {
        return entry -> entry.token().name().equalsIgnoreCase(name);
    }

    private static Instant created(Fields fields) {
        try {
            return Instant.parse(fields.requiredText("created"));
        } catch (DateTimeException malformed) {
            throw PortholeException.invalid("created is not a time.", "Write it as 2027-01-31T09:00:00Z.");
        }
    }

    private static Map<String, ?> toJson(Entry entry) {
        return Document.builder()
                .put("name", entry.token().name())
                .put("envs", entry.token().environments())
                .put("created", entry.token().created().toString())
                .put("sha256", entry.sha256())
                .build()
                .fields();
    }

    private static String hash(Secret bearer) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256")
                            .digest(bearer.reveal().getBytes(UTF_8)));
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException("Every Java has SHA-256", missing);
        }
    }
}
