package io.evenkeel.state.log;

import io.evenkeel.proto.internal.Outcome;

/** Why a command was refused. Thrown before the command has changed anything. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    private final Outcome.Code code;

    private Refusal(Outcome.Code code, String message) {
        super(Limits.clip(message), null, false, false);
        this.code = code;
    }

    public static Refusal conflict(String message) {
        return new Refusal(Outcome.Code.CONFLICT, message);
    }

    public static Refusal invalid(String message) {
        return new Refusal(Outcome.Code.INVALID, message);
    }

    public static Refusal unknownMember(String message) {
        return new Refusal(Outcome.Code.UNKNOWN_MEMBER, message);
    }

    public Outcome outcome() {
        return Outcome.newBuilder()
                .setCode(code)
                .setMessage(String.valueOf(getMessage()))
                .build();
    }
}
