package io.evenkeel.cli;

import io.evenkeel.EvenkeelException;
import io.evenkeel.cli.terminal.Failure;
import io.evenkeel.cli.terminal.Terminal;
import io.evenkeel.client.UnreachableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever a command throws into one line and an exit code. An IllegalArgumentException is bad input. */
final class ErrorHandler implements IParameterExceptionHandler, IExecutionExceptionHandler {
    private final Terminal terminal;

    ErrorHandler(Terminal terminal) {
        this.terminal = terminal;
    }

    static boolean isVerbose(ParseResult parsed) {
        return parsed.hasMatchedOption("--verbose") || (parsed.hasSubcommand() && isVerbose(parsed.subcommand()));
    }

    @Override
    public int handleParseException(ParameterException problem, String[] args) {
        String command = problem.getCommandLine().getCommandSpec().qualifiedName();
        String message = problem.getMessage();
        String advice = "see '" + command + " --help'";
        if (problem instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String what = unmatched.isUnknownOption()
                    ? "unknown option"
                    : problem.getCommandLine().getSubcommands().isEmpty() ? "unexpected argument" : "unknown command";
            message = what + " '" + unmatched.getUnmatched().get(0) + "'";
            List<String> nearest = unmatched.getSuggestions();
            if (!nearest.isEmpty()) {
                advice = "did you mean "
                        + nearest.get(0).substring(nearest.get(0).lastIndexOf(' ') + 1) + "?";
            }
        }
        terminal.note(message + "; " + advice);
        return ExitCode.USAGE;
    }

    @Override
    public int handleExecutionException(Exception problem, CommandLine command, ParseResult parsed) {
        boolean isBadInput = problem instanceof IllegalArgumentException;
        if (isBadInput
                || problem instanceof Failure
                || problem instanceof EvenkeelException
                || problem instanceof UnreachableException) {
            terminal.note(String.valueOf(problem.getMessage()));
        } else if (problem instanceof IOException io) {
            terminal.note(Failure.describe(io));
        } else if (problem instanceof UncheckedIOException io) {
            terminal.note(Failure.describe(io.getCause()));
        } else {
            terminal.note("unexpected " + problem + "; --verbose shows where");
        }
        if (isVerbose(parsed)) {
            problem.printStackTrace(terminal.err());
        }
        return isBadInput ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }
}
