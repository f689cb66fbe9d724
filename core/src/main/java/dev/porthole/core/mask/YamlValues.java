package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.at;
import static dev.porthole.core.mask.Characters.indexOf;
import static dev.porthole.core.mask.Characters.isAnyOf;
import static dev.porthole.core.mask.Characters.isDigit;
import static dev.porthole.core.mask.Characters.skipSpaces;
import static dev.porthole.core.mask.Characters.skipWhitespace;
import static dev.porthole.core.mask.Characters.startsWith;

import java.util.ArrayDeque;
import java.util.Deque;

/** Reads YAML's block style, in which indentation nests keys, and so also headers and forms with a pair to a line. */
final class YamlValues {
    private static final int DEEPEST = 32;
    private static final int LONGEST_KEY = 64;

    /** A key with no value on its own line, or an item of a list. Deeper lines belong to it. */
    private record Block(int indent, KeyPath path, boolean isItem, NamedValues members) {}

    private final KeyedText source;
    private final String text;
    private final Deque<Block> open = new ArrayDeque<>();
    private int lineEnd;

    YamlValues(KeyedText source) {
        this.source = source;
        this.text = source.text();
    }

    void read() {
        if (!source.isCutAt(text.length()) && !hasTwoLinesOfIt()) {
            return;
        }
        open.push(new Block(-1, source.root(), false, new NamedValues(source)));
        for (int line = 0; line < text.length(); line = lineEnd + 1) {
            lineEnd = endOfLine(line);
            int start = skipSpaces(text, line);
            if (at(text, start) > ' ' && text.charAt(start) != '#') {
                readLine(line, start);
            }
        }
        open.forEach(block -> block.members().end(text.length()));
    }

    /** One line with a colon is more likely a sentence. */
    private boolean hasTwoLinesOfIt() {
        boolean previous = false;
        for (int line = 0; line < text.length(); line = endOfLine(line) + 1) {
            int start = skipSpaces(text, line);
            boolean isYaml = isItem(start) || endOfKey(start) >= 0 || text.startsWith("---", line);
            if (previous && (isYaml || start > line)) {
                return true;
            }
            previous = isYaml;
        }
        return false;
    }

    private int endOfLine(int index) {
        int end = text.indexOf('\n', index);
        return end < 0 ? text.length() : end;
    }

    private boolean isItem(int index) {
        return at(text, index) == '-' && at(text, index + 1) <= ' ';
    }

    /** The colon of the key that starts here, or -1. Ruby writes a symbol as {@code :key:}. */
    private int endOfKey(int start) {
        int end = isAnyOf(at(text, start), ":\"'") ? start + 1 : start;
        while (end - start < LONGEST_KEY && BareValues.isInKey(at(text, end))) {
            end++;
        }
        end += isAnyOf(at(text, end), "\"'") ? 1 : 0;
        return end > start && at(text, end) == ':' && at(text, end + 1) <= ' ' ? end : -1;
    }

    private void readLine(int line, int first) {
        int start = first;
        Block block = enter(start - line, isItem(start));
        int indent = start - line;
        while (isItem(start)) {
            indent = start - line;
            block = push(indent, block.path(), true, block);
            start = skipSpaces(text, start + 1);
        }
        int colon = endOfKey(start);
        if (colon >= 0) {
            int keyStart = isAnyOf(text.charAt(start), ":\"'") ? start + 1 : start;
            int keyEnd = isAnyOf(text.charAt(colon - 1), "\"'") ? colon - 1 : colon;
            KeyPath key = source.key(block.path(), keyStart, Math.max(keyStart, keyEnd));
            value(key, block, start - line, skipSpaces(text, colon + 1));
        } else if (start > first) {
            value(block.path(), block, indent, start);
        } else if (block.indent() >= 0 && !block.isItem()) {
            value(block.path(), block, block.indent(), start);
        }
    }

    /** The block that a line is in. A list may be indented no further than its key. */
    private Block enter(int indent, boolean isItem) {
        Block block = open.getFirst();
        while (block.indent() > indent || (block.indent() == indent && (block.isItem() || !isItem))) {
            open.pop();
            if (block.members() != open.getFirst().members()) {
                block.members().end(lineEnd - 1);
            }
            block = open.getFirst();
        }
        return block;
    }

    private Block push(int indent, KeyPath path, boolean isItem, Block parent) {
        if (open.size() < DEEPEST) {
            NamedValues members = path.role() == KeyPath.Role.VALUE ? parent.members() : new NamedValues(source);
            open.push(new Block(indent, path, isItem, members));
        }
        return open.getFirst();
    }

    private void value(KeyPath key, Block block, int indent, int first) {
        int start = first;
        // Rails tags a nested hash with its class, and names one that it repeats.
        while (startsWith(text, start, "!ruby/") || isAnchor(start)) {
            start = skipSpaces(text, indexOf(text, " \r\n", start, lineEnd));
        }
        char c = at(text, start);
        if (c <= ' ') {
            if (key != block.path()) {
                push(indent, key, false, block);
            }
            return;
        }
        boolean isBlock = isAnyOf(c, "|>") && indexOf(text, "\r\n", start, lineEnd) - start <= "|2-".length();
        if (c == '{' || c == '[' || (key.kind() == null && key.role() == KeyPath.Role.NONE && !isBlock)) {
            return;
        }
        start = isBlock ? skipWhitespace(text, lineEnd) : start;
        int end = endOfScalar(indent);
        boolean isQuoted = !isBlock && (c == '"' || c == '\'');
        start += isQuoted ? 1 : 0;
        end -= isQuoted && end > start && text.charAt(end - 1) == c ? 1 : 0;
        if (end > start) {
            block.members().add(key, start, end);
            if (isQuoted || isBlock) {
                source.takeQuoted(key, start, end);
            } else {
                source.takeUnquoted(key, start, end);
            }
            if (isBlock) {
                source.readString(start, end, (char) 0);
            }
        }
    }

    private boolean isAnchor(int index) {
        return at(text, index) == '&' && isDigit(at(text, index + 1)) && at(text, index + 3) <= ' ';
    }

    /** Moves on over the deeper lines that a scalar goes on in, and gives its end. */
    private int endOfScalar(int indent) {
        for (int next = lineEnd; next < text.length(); next = endOfLine(next + 1)) {
            int start = skipSpaces(text, next + 1);
            if (at(text, start) > ' ') {
                if (start - (next + 1) <= indent) {
                    break;
                }
                lineEnd = endOfLine(start);
            }
        }
        int end = source.isCutAt(skipWhitespace(text, lineEnd)) ? text.length() : lineEnd;
        while (end > 0 && !source.isCutAt(end) && text.charAt(end - 1) <= ' ') {
            end--;
        }
        return end;
    }
}
