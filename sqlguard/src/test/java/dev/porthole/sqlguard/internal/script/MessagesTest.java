package dev.porthole.sqlguard.internal.script;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessagesTest {
    private static final String STATEMENT = "UPDATE people SET team = 1 WHERE o = a";

    /** The bar is where the message is cut. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Duplicate entry |'Ada' for key 'team'",
                "Duplicate entry |'1 Main Street' for key 'team'",
                "Duplicate entry |'O'Brien' for key 'team'",
                "Duplicate entry |'1-Ada' for key 'team'",
                "Can't convert |'a Lovelace",
                "Cannot insert duplicate key row in 'people'. The duplicate key value is |(1, Ada).",
                "Arithmetic overflow error for data type tinyint, value = |98765.",
                "invalid input syntax for type integer: |\"{\"a\": \"Ada\"}\"",
                "syntaxe en entrée invalide pour le type integer : |« Ada »",
                "ungültige Eingabesyntax für Typ integer: |»1 Main Street«",
                "no mailbox |ada@example.org here"
            })
    void aMessageIsCutBeforeWhatTheStatementDoesNotHold(String marked) {
        assertThat(Messages.beforeAnyValue(marked.replace("|", ""), STATEMENT))
                .contains(marked.substring(0, marked.indexOf('|')));
    }

    @ParameterizedTest
    @ValueSource(strings = {"BLOB/TEXT column 'Team' can't be a key", "Duplicate entry '1' for key `people`.`team`."})
    void proseAndTheStatementsOwnWordsStay(String message) {
        assertThat(Messages.beforeAnyValue(message, STATEMENT)).isEmpty();
    }
}
