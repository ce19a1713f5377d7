package io.evenkeel.client.internal.tls;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.interfaces.ECPublicKey;
import java.util.Arrays;
import java.util.HexFormat;

/** Puts a PKCS#1 or SEC1 key in the PKCS#8 envelope, which is the only form that the JDK reads. */
final class Pkcs8 {
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_0 = HexFormat.of().parseHex("020100");
    private static final byte[] EC_PUBLIC_KEY = HexFormat.of().parseHex("06072a8648ce3d0201");
    private static final byte[] RSA_WITH_NO_PARAMETERS = HexFormat.of().parseHex("06092a864886f70d0101010500");

    private Pkcs8() {}

    static byte[] wrap(byte[] key, PublicKey publicHalf) throws GeneralSecurityException, IOException {
        return element(SEQUENCE, VERSION_0, algorithmOf(publicHalf), element(OCTET_STRING, key));
    }

    private static byte[] algorithmOf(PublicKey key) throws GeneralSecurityException, IOException {
        if (key instanceof ECPublicKey ec) {
            AlgorithmParameters curve = AlgorithmParameters.getInstance("EC");
            curve.init(ec.getParams());
            return element(SEQUENCE, EC_PUBLIC_KEY, curve.getEncoded());
        }
        return element(SEQUENCE, RSA_WITH_NO_PARAMETERS);
    }

    private static byte[] element(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length < 0x80) {
            out.write(length);
        } else {
            int digits = 4 - Integer.numberOfLeadingZeros(length) / 8;
            out.write(0x80 | digits);
            for (int i = digits - 1; i >= 0; i--) {
                out.write(length >> (8 * i));
            }
        }
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
