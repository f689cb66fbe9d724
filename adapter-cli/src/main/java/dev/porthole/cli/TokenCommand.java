package dev.porthole.cli;

import dev.porthole.core.answer.Answer;
import dev.porthole.core.answer.Document;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Manage the bearer tokens of the team server.",
        subcommands = {TokenCommand.Create.class, TokenCommand.ListAll.class, TokenCommand.Revoke.class})
final class TokenCommand {
    @Command(name = "create", description = "Make a token and print it, this once.")
    static final class Create extends AnswerCommand implements Runnable {

        @Parameters(paramLabel = "NAME", description = "Whose it is, as the audit trail will show it.")
        private String name = "";

        @Option(
                names = {"--env", "--envs"},
                required = true,
                split = ",",
                paramLabel = "ENV",
                description = "The environments that it may use.")
        private List<String> environments = new ArrayList<>();

        @Override
        public void run() {
            Answer created = invocation.admin().createToken(name, environments);
            if (style == Style.JSON) {
                print(created);
            } else {
                terminal.printLine(String.valueOf(created.fields().get("token")));
                terminal.tell("This is the only copy. Clients send it as 'Authorization: Bearer TOKEN'.");
            }
        }
    }

    @Command(name = "list", description = "Show the tokens' names and environments.")
    static final class ListAll extends AnswerCommand implements Runnable {

        @Override
        public void run() {
            List<List<Object>> rows = invocation.admin().tokens().stream()
                    .map(token -> List.<Object>of(
                            token.name(), token.environments(), token.created().toString()))
                    .toList();
            print(Document.table(List.of("name", "environments", "created"), rows)
                    .build());
        }
    }

    @Command(name = "revoke", description = "End a token, from the server's next request on.")
    static final class Revoke extends AnswerCommand implements Runnable {

        @Parameters(paramLabel = "NAME", description = "The token's name.")
        private String name = "";

        @Override
        public void run() {
            requireNoRowsNeeded();
            invocation.admin().revokeToken(name);
            print(Document.builder().put("revoked", name).build());
        }
    }
}
