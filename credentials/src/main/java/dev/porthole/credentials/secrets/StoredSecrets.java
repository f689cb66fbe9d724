package dev.porthole.credentials.secrets;

import dev.porthole.core.PortholeException;
import dev.porthole.core.env.Environment;
import dev.porthole.core.env.Secret;
import dev.porthole.core.settings.Fields;
import dev.porthole.credentials.config.Overlay;
import dev.porthole.credentials.config.Variables;
import dev.porthole.credentials.files.KeyFile;
import dev.porthole.credentials.secrets.SecretsFile.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The stored secrets, each bound to one environment and one login. Whoever changes them holds the folder's lock. */
public final class StoredSecrets {
    private static final int ID_BYTES = 4;

    private final SecretsFile file;
    private final Sealer sealer;
    private final boolean usesKeychain;

    /** Every write makes a new entry, so what was read for one stays true. */
    private final Map<Entry, Secret> read = new ConcurrentHashMap<>();

    public StoredSecrets(Path folder, Map<String, String> variables) {
        String keychain = variables.getOrDefault("PORTHOLE_KEYCHAIN", "");
        this.file = new SecretsFile(folder);
        this.sealer =
                new Sealer(new KeyFile(folder.resolve("secrets.key")), variables.getOrDefault(Sealer.PASSPHRASE, ""));
        this.usesKeychain = keychain.isBlank() || Fields.flag("PORTHOLE_KEYCHAIN", keychain);
    }

    /** The secret for exactly this login. */
    public Optional<Secret> find(Environment environment) {
        return entry(environment).map(entry -> {
            Secret secret = read.get(entry);
            if (secret == null) {
                secret = entry.place() instanceof Place.Sealed sealed
                        ? sealer.open(sealed, entry.owner())
                        : Keychain.get(account(entry));
                read.put(entry, secret);
            }
            return secret;
        });
    }

    /** Where the secret for exactly this login is, in words. It touches no keychain. */
    public Optional<String> place(Environment environment) {
        return entry(environment).map(entry -> entry.place() instanceof Place.Sealed ? "encrypted file" : "keychain");
    }

    /** Any login for which an environment of this name has a secret. */
    public Optional<String> anyLogin(String name) {
        return file.current().stream()
                .filter(entry -> entry.env().equals(Variables.key(name)))
                .map(Entry::login)
                .findFirst();
    }

    /** Adds a secret. Those for the environment's other logins stay, since the config file may still name them. */
    public void put(Environment environment, Secret secret) {
        List<Entry> entries = new ArrayList<>(file.current());
        String env = Variables.key(environment.name());
        String login = Overlay.login(environment.endpoint());
        Entry entry =
                new Entry(env, login, new Place.InKeychain(HexFormat.of().formatHex(KeyFile.randomBytes(ID_BYTES))));
        if (!usesKeychain || !Keychain.put(account(entry), secret)) {
            entry = new Entry(env, login, sealer.seal(secret, Entry.owner(env, login)));
        }
        entries.add(entry);
        file.replaceAll(entries);
    }

    /** Drops all of an environment's secrets but the one that {@code kept} signs in with. */
    public void prune(String name, @Nullable Environment kept) {
        Optional<Entry> inUse = kept == null ? Optional.empty() : entry(kept);
        List<Entry> entries = new ArrayList<>(file.current());
        List<Entry> dropped = entries.stream()
                .filter(entry -> entry.env().equals(Variables.key(name)) && !inUse.equals(Optional.of(entry)))
                .toList();
        if (entries.removeAll(dropped)) {
            file.replaceAll(entries);
        }
        for (Entry entry : dropped) {
            read.remove(entry);
            if (entry.place() instanceof Place.InKeychain) {
                deleteFromKeychain(entry, kept == null);
            }
        }
    }

    private static void deleteFromKeychain(Entry entry, boolean isLogout) {
        try {
            Keychain.delete(account(entry));
        } catch (PortholeException left) {
            // After a save, an outdated entry that stays behind is no reason to call the save a failure.
            if (isLogout) {
                throw left.withMessage(
                                "'" + entry.env() + "' was removed, but its password may remain. " + left.getMessage())
                        .withHint("Delete the keychain's porthole entry '" + account(entry) + "' by hand.");
            }
        }
    }

    /** The newest, of which there are two if a process died between adding one and pruning the other. */
    private Optional<Entry> entry(Environment environment) {
        String owner = Entry.owner(Variables.key(environment.name()), Overlay.login(environment.endpoint()));
        return file.current().stream()
                .filter(entry -> entry.owner().equals(owner))
                .reduce((older, newer) -> newer);
    }

    private static String account(Entry entry) {
        return entry.owner() + " " + ((Place.InKeychain) entry.place()).id();
    }
}
