package dev.porthole.core.internal.catalog;

import dev.porthole.core.names.QuotedNames;
import dev.porthole.core.names.TypedName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names that a T-SQL or MySQL definition may use as objects. It finds too many rather than too few. */
final class References {
    private static final String PART = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|\"[^\"]++\"|`[^`]++`|\\[[^\\]\\[]++])";
    private static final String NAME = PART + "(?:\\.{1,2}" + PART + "){0,3}";
    private static final Pattern AFTER_A_KEYWORD = Pattern.compile(
            "(?i)\\b(?:from|join|apply|exec|execute|call|insert\\s++into|merge(?:\\s++into)?+|truncate\\s++table"
                    + "|update(?=\\s++" + NAME + "\\s++set\\b)"
                    + "|using(?=\\s++" + NAME + "(?:\\s++as)?+(?:\\s++" + PART + ")?\\s++on\\b))"
                    + "\\b[\\s(]*+(?!(?:select|as)\\b)(" + NAME + ")");
    private static final Pattern THREE_PARTS =
            Pattern.compile("(?<![\\p{L}\\p{N}_$.])" + PART + "\\." + PART + "?\\." + PART);
    private static final Pattern COMMON_TABLE =
            Pattern.compile("(?i)(?<![\\p{L}\\p{N}_$])(" + PART + ")\\s*+as\\s*+\\(");
    private static final Pattern QUOTED_OR_COMMENT =
            Pattern.compile("(\"[^\"]++\"|`[^`]++`|\\[[^\\]\\[]++])|'[^']*+'|--.*+|/\\*(?s:.*?)(?:\\*/|\\z)");
    private static final Pattern TOKEN =
            Pattern.compile("(?i)for\\s++(?:xml|json)\\b|[@#]++\\w*+|(" + NAME + ")|[(),;]");
    private static final Set<String> AFTER_THE_TABLES = Set.of(
            ";", "where", "group", "having", "order", "window", "limit", "into", "select", "values", "set", "declare",
            "exec", "execute", "insert", "update", "delete");

    private References() {}

    /** The names that stand where an object is due. Strings are read as well as skipped, since they may be run. */
    static Stream<TypedName> whereAnObjectIsDue(String sql) {
        String code = QUOTED_OR_COMMENT.matcher(sql).replaceAll(found -> found.group(1) == null ? " " : "$1");
        return Stream.of(sql, code)
                .flatMap(text -> Stream.concat(found(AFTER_A_KEYWORD, 1, text), inListsOfTables(text).stream()))
                .distinct()
                .map(name -> TypedName.of(name, null));
    }

    static Stream<TypedName> ofThreeParts(String sql) {
        return found(THREE_PARTS, 0, sql).map(name -> TypedName.of(name, null));
    }

    static Stream<String> commonTables(String sql) {
        return found(COMMON_TABLE, 1, sql).map(QuotedNames::unquoted);
    }

    /** The names that follow a comma in a {@code FROM} clause. */
    private static List<String> inListsOfTables(String sql) {
        List<String> names = new ArrayList<>();
        Deque<Boolean> outer = new ArrayDeque<>();
        boolean inList = false;
        String previous = "";
        Matcher tokens = TOKEN.matcher(sql);
        while (tokens.find()) {
            String token = tokens.group().toLowerCase(Locale.ROOT);
            boolean tableIsDue = inList && (previous.equals(",") || previous.equals("("));
            if (token.equals("(")) {
                outer.push(inList);
                inList = tableIsDue || previous.equals("from") || previous.equals("join");
            } else if (token.equals(")")) {
                inList = outer.isEmpty() ? inList : outer.pop();
            } else if (token.equals("from")) {
                inList = true;
            } else if (AFTER_THE_TABLES.contains(token) || (tokens.group(1) == null && token.startsWith("for"))) {
                inList = false;
            } else if (tableIsDue && tokens.group(1) != null) {
                names.add(tokens.group(1));
            }
            previous = token;
        }
        return names;
    }

    private static Stream<String> found(Pattern pattern, int group, String sql) {
        return pattern.matcher(sql).results().map(result -> result.group(group));
    }
}
