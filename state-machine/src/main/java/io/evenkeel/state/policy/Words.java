package io.evenkeel.state.policy;

import java.math.BigDecimal;

/** Figures as text. The text is replicated, so it is made with whole numbers alone: no locale or JDK can change it. */
public final class Words {
    private Words() {}

    /** To one decimal at most. */
    public static String number(double value) {
        long tenths = Math.round(Math.abs(value) * 10);
        String sign = value < 0 && tenths > 0 ? "-" : "";
        return tenths % 10 == 0 ? sign + tenths / 10 : sign + tenths / 10 + "." + tenths % 10;
    }

    /** To three decimals. */
    static String fraction(double value) {
        long thousandths = Math.round(Math.abs(value) * 1_000);
        return BigDecimal.valueOf(value < 0 ? -thousandths : thousandths, 3).toPlainString();
    }

    public static String count(long count, String noun) {
        return count + " " + (count == 1 ? noun : noun + "s");
    }

    /** Rounded up, to seconds or minutes. */
    public static String time(long millis) {
        long seconds = (millis + 999) / 1_000;
        return seconds <= 120 ? seconds + " s" : (seconds + 59) / 60 + " min";
    }
}
