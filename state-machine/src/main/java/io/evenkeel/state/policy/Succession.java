package io.evenkeel.state.policy;

/**
 * A change of leader that really happened.
 *
 * @param from empty for a cluster's first leader
 */
public record Succession(String from, String to, Cause cause) {

    public enum Cause {
        /** The policy asked for this very move. */
        VERDICT,
        OPERATOR,
        /** There was no leader, or the old one could not go on. The policy may correct the choice at once. */
        NECESSITY
    }

    boolean wasChosen() {
        return cause != Cause.NECESSITY;
    }
}
