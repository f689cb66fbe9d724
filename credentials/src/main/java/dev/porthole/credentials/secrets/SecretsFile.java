package dev.porthole.credentials.secrets;

import dev.porthole.core.answer.Document;
import dev.porthole.core.settings.Fields;
import dev.porthole.credentials.files.VersionedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * secrets.json: which logins have a stored secret, and where. Keychains cannot be listed, and answer "locked" and
 * "missing" alike, so this file is what tells the two apart.
 */
final class SecretsFile extends VersionedFile<List<SecretsFile.Entry>> {
    static final String NAME = "secrets.json";

    /** One environment's secret, for one login. */
    record Entry(String env, String login, Place place) {
        /** What the ciphertext and the keychain's account are tied to, so that editing this file redirects nothing. */
        String owner() {
            return owner(env, login);
        }

        static String owner(String env, String login) {
            return env + " " + login;
        }
    }

    SecretsFile(Path folder) {
        super(folder.resolve(NAME));
    }

    /** The caller holds the folder's lock. */
    void replaceAll(List<Entry> entries) {
        write(Map.of("secrets", entries.stream().map(SecretsFile::toJson).toList()));
    }

    @Override
    protected List<Entry> interpret(Map<String, Object> object) {
        List<Entry> entries = new ArrayList<>();
        for (Map<?, ?> item : new Fields(object, List.of("version", "secrets")).objects("secrets")) {
            Fields fields = new Fields(item, List.of("env", "login", "keychainId", "salt", "nonce", "ciphertext"));
            Place place = fields.has("keychainId")
                    ? new Place.InKeychain(fields.requiredText("keychainId"))
                    : new Place.Sealed(
                            fields.text("salt"), fields.requiredText("nonce"), fields.requiredText("ciphertext"));
            entries.add(new Entry(fields.requiredText("env"), fields.requiredText("login"), place));
        }
        return List.copyOf(entries);
    }

    private static Map<String, ?> toJson(Entry entry) {
        Document.Builder json = Document.builder().put("env", entry.env()).put("login", entry.login());
        if (entry.place() instanceof Place.InKeychain keychain) {
            json.put("keychainId", keychain.id());
        } else if (entry.place() instanceof Place.Sealed sealed) {
            json.putIfAny("salt", sealed.salt()).put("nonce", sealed.nonce()).put("ciphertext", sealed.ciphertext());
        }
        return json.build().fields();
    }
}
