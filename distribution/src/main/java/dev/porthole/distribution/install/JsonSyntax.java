package dev.porthole.distribution.install;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.porthole.credentials.files.JsonEditor;
import dev.porthole.credentials.files.JsonText;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON with comments and trailing commas, read and edited as Porthole's own config is. */
final class JsonSyntax implements Syntax {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    @Override
    public JsonNode parse(String text) throws IOException {
        JsonNode tree = treeOf(text);
        return tree == null ? JSON.createObjectNode() : tree;
    }

    @Override
    public String set(String text, List<String> keys, JsonNode value) throws IOException {
        String object = treeOf(text) == null ? Syntax.terminated(text) + "{}" + Syntax.lineBreakOf(text) : text;
        int last = keys.size() - 1;
        return JsonEditor.put(object, keys.subList(0, last), keys.get(last), JSON.treeToValue(value, Object.class));
    }

    /** Null for a text of only blanks and comments. */
    private static @Nullable JsonNode treeOf(String text) throws IOException {
        try (JsonParser parser = JsonText.parser(text)) {
            return JSON.readTree(parser);
        }
    }
}
