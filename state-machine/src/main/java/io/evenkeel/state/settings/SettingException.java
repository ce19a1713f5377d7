package io.evenkeel.state.settings;

/** A setting that is unknown or has a value it cannot take. The message is one line and begins with the key. */
public final class SettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String key;

    public SettingException(String key, String problem) {
        super((key + ": " + problem).replaceAll("\\p{Cntrl}", "?"));
        this.key = key;
    }

    public String key() {
        return key;
    }
}
