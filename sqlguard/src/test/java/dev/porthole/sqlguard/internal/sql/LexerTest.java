package dev.porthole.sqlguard.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.porthole.core.Engine;
import dev.porthole.sqlguard.internal.guard.Guards;
import java.util.List;
import org.junit.jupiter.api.Test;

class LexerTest {
    @Test
    void namesAndStringsComeWithoutTheirQuoting() {
        assertThat(values(Engine.SQLSERVER, "[a]]b].\"c\"\"d\" N'e''f\\'"))
                .containsExactly("a]b", ".", "c\"d", "e'f\\");
        assertThat(values(Engine.POSTGRES, "U&\"d\\0061t\\+000061\" $x$ $$ $x$ E'a\\n'\n'b'"))
                .containsExactly("data", " $$ ", "a\nb");
        assertThat(values(Engine.MYSQL, "`a``b` \"c\\\"d\"")).containsExactly("a`b", "c\"d");
        assertThat(values(Engine.SQLITE, "[a]]")).containsExactly("a", "]");
    }

    @Test
    void postgresOperatorsEndWhereTheServersDo() {
        assertThat(values(Engine.POSTGRES, "a<-1 #>> b@-c*--x\n?| d=?::e"))
                .containsExactly("a", "<", "-", "1", "#>>", "b", "@-", "c", "*", "?|", "d", "=", "?", "::", "e");
    }

    @Test
    void mySqlNamesMayBeginWithDigits() {
        assertThat(Lexer.tokens(Guards.dialect(Engine.MYSQL), "2fa t.1e3 1e3 0x1G"))
                .extracting(token -> token.kind().name())
                .containsExactly("WORD", "WORD", "SYMBOL", "WORD", "NUMBER", "WORD");
    }

    @Test
    void anExecutableCommentIsCode() {
        assertThat(values(Engine.MYSQL, "/*!50003 DROP */ /* x */")).containsExactly("/*!50003", "DROP", "*/");
    }

    @Test
    void aParenthesisIsOutsideItsOwnPair() {
        assertThat(Lexer.tokens(Guards.dialect(Engine.SQLITE), "(a(b))c"))
                .extracting(Token::depth)
                .containsExactly(0, 1, 1, 2, 1, 0, 0);
    }

    private static List<String> values(Engine engine, String text) {
        return Lexer.tokens(Guards.dialect(engine), text).stream()
                .map(Token::value)
                .toList();
    }
}
