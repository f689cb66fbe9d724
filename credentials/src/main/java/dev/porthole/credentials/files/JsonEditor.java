package dev.porthole.credentials.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.porthole.core.answer.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Changes one member of a JSON text, and leaves the rest as its author wrote it, comments included. */
public final class JsonEditor {
    private static final Pattern FIRST_INDENT = Pattern.compile("^[ \t]+(?=\")", Pattern.MULTILINE);

    private final String text;
    private final List<Member> members = new ArrayList<>();
    private int depth;
    private int close;

    /** From the first quote of a name to just after its value. */
    private record Member(String name, int start, int valueStart, int end) {}

    /** Opens the last object that there is along {@code path}, in a {@code text} that is sound and has only objects there. */
    private JsonEditor(String text, List<String> path) {
        this.text = text;
        try (JsonParser parser = JsonText.parser(text)) {
            parser.nextToken();
            readMembers(parser, path);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    /** {@code text} with a member added to, or replaced in, the object at {@code path}, which is made if it is missing. */
    public static String put(String text, List<String> path, String name, Object value) {
        JsonEditor editor = new JsonEditor(text, path);
        int last = path.size() - 1;
        return editor.depth > last
                ? editor.with(name, value)
                : put(text, path.subList(0, last), path.get(last), Map.of(name, value));
    }

    /** {@code text} without a member of the object at {@code path}. */
    public static String remove(String text, List<String> path, String name) {
        JsonEditor editor = new JsonEditor(text, path);
        return editor.depth == path.size() ? editor.without(name) : text;
    }

    private void readMembers(JsonParser parser, List<String> path) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String name = parser.currentName();
            int start = tokenStart(parser);
            parser.nextToken();
            if (depth < path.size() && name.equals(path.get(depth))) {
                depth++;
                members.clear();
            } else {
                int valueStart = tokenStart(parser);
                parser.skipChildren().finishToken();
                members.add(new Member(
                        name, start, valueStart, (int) parser.currentLocation().getCharOffset()));
            }
        }
        close = tokenStart(parser);
    }

    private static int tokenStart(JsonParser parser) {
        return (int) parser.currentTokenLocation().getCharOffset();
    }

    /** A new member goes last, after any comments, with the text's own indent and its trailing comma if it has one. */
    private String with(String name, Object value) {
        Matcher indented = FIRST_INDENT.matcher(text);
        String step = indented.find() ? indented.group() : JsonText.INDENT;
        String indent = step.repeat(depth + 1);
        String written = JsonText.pretty(value, indent, step);
        for (Member member : members) {
            if (member.name().equals(name)) {
                return spliced(member.valueStart(), member.end(), written);
            }
        }
        int lastEnd = members.isEmpty() ? -1 : members.get(members.size() - 1).end();
        boolean trailingComma = lastEnd >= 0 && commaAfter(lastEnd) >= 0;
        int end = spaceBefore(close);
        String closing = text.substring(end, close).contains("\n") ? "" : "\n" + step.repeat(depth);
        String added = spliced(
                end, end, "\n" + indent + Json.write(name) + ": " + written + (trailingComma ? "," : "") + closing);
        return lastEnd < 0 || trailingComma ? added : added.substring(0, lastEnd) + "," + added.substring(lastEnd);
    }

    private String without(String name) {
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            if (member.name().equals(name)) {
                int comma = commaAfter(member.end());
                int end = comma < 0 ? member.end() : comma + 1;
                // The line break before it may be what ends a comment, so it goes only if another follows.
                boolean endsLine = text.startsWith("\n", end) || text.startsWith("\r", end);
                String rest = spliced(endsLine ? spaceBefore(member.start()) : member.start(), end, "");
                int earlierComma =
                        comma < 0 && i > 0 ? commaAfter(members.get(i - 1).end()) : -1;
                return earlierComma < 0 ? rest : rest.substring(0, earlierComma) + rest.substring(earlierComma + 1);
            }
        }
        return text;
    }

    private String spliced(int start, int end, String replacement) {
        String lines = text.contains("\r\n") ? replacement.replace("\n", "\r\n") : replacement;
        return text.substring(0, start) + lines + text.substring(end);
    }

    private int spaceBefore(int position) {
        return text.substring(0, position).stripTrailing().length();
    }

    /** The comma that follows a value, past any comments, or -1. */
    private int commaAfter(int position) {
        int at = position;
        while (text.charAt(at) != ',' && text.charAt(at) != '}') {
            if (text.startsWith("/*", at)) {
                at = text.indexOf("*/", at + 2) + 2;
            } else if (text.startsWith("//", at)) {
                while (text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else {
                at++;
            }
        }
        return text.charAt(at) == ',' ? at : -1;
    }
}
