package dev.porthole.core.mask;

import static dev.porthole.core.mask.Characters.digitCount;

import java.util.ArrayList;
import java.util.List;

/**
 * The members of one object, of which one may name what another holds, in either order: {@code {"name": "password",
 * "value": "x"}}, {@code <add key="password" value="x"/>} or {@code ["password", "x"]}.
 */
final class NamedValues {
    private static final int MOST_NAMES = 4;
    private static final int LONGEST_NAME = 64;

    private record Member(KeyPath.Role role, int start, int end) {}

    private final KeyedText source;
    private final List<Member> names = new ArrayList<>(0);
    private final List<Member> values = new ArrayList<>(0);
    private int items;

    NamedValues(KeyedText source) {
        this.source = source;
    }

    void add(KeyPath key, int start, int end) {
        add(key.role(), start, end);
    }

    void add(KeyPath.Role role, int start, int end) {
        if (role == KeyPath.Role.VALUE) {
            values.add(new Member(role, start, end));
        } else if (role != KeyPath.Role.NONE && names.size() < MOST_NAMES && end - start <= LONGEST_NAME) {
            names.add(new Member(role, start, end));
        }
    }

    boolean hasName() {
        return !names.isEmpty();
    }

    /** A string in an array, of which the first may name the second. */
    void addItem(int start, int end) {
        if (++items == 1) {
            add(KeyPath.Role.TYPE, start, end);
        } else if (items == 2 && (source.isCutAt(end) || digitCount(source.text(), start, end) > 0)) {
            add(KeyPath.Role.VALUE, start, end);
        }
    }

    /** Takes the values whose name is sensitive, and starts anew. The object ends at {@code index}. */
    void end(int index) {
        if (!values.isEmpty()) {
            for (Member name : names) {
                take(name);
            }
            if (source.isCutAt(index) && items == 0 && names.stream().noneMatch(this::isWholeName)) {
                // Their name may be in what was cut off.
                values.forEach(value -> source.take(Kind.SECRET, value.start(), value.end()));
            }
        }
        names.clear();
        values.clear();
        items = 0;
    }

    private boolean isWholeName(Member name) {
        return name.role() == KeyPath.Role.NAME && !source.isCutAt(name.end());
    }

    private void take(Member name) {
        KeyPath key = source.key(source.root(), name.start(), name.end());
        // {"name": "Phone case", "value": "12.50"} and {"type": "email", "value": "opened"} name nothing.
        boolean isIdentifier = key.key().indexOf(' ') < 0 && name.role() == KeyPath.Role.NAME;
        boolean isPassword = key.kind() == Kind.PASSWORD && items == 0;
        for (Member value : values) {
            if (isIdentifier || isPassword) {
                source.takeUnquoted(key, value.start(), value.end());
            } else {
                source.takeIfEvident(key, value.start(), value.end());
            }
        }
    }
}
