package io.evenkeel.client.internal.tls;

/** Unlike other faults of the files, this one passes by itself, as when a machine boots with its clock behind. */
public final class NotValidYetException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    NotValidYetException(Expiry dates) {
        super(dates.file() + " is not valid until " + dates.from() + "; check this machine's clock");
    }
}
