package dev.berth.formats.slurm;

import dev.berth.formats.BadInputException;
import dev.berth.formats.text.Numbers;
import dev.berth.formats.text.Sizes;
import dev.berth.formats.text.Texts;
import dev.berth.placement.hardware.Device;
import dev.berth.placement.request.Requirement;
import dev.berth.placement.request.Requirement.Devices;
import dev.berth.placement.request.Requirement.Devices.Alternative;
import dev.berth.placement.request.Requirement.Devices.Scope;
import dev.berth.placement.request.Requirement.Share;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The entries of --gres, --gpus and their kin. */
final class DeviceEntries {
    static final String SHARD = "shard";
    static final int SHARE_DIGITS = 6;

    private static final Pattern GRES_PREFIX = Pattern.compile("^gres[/:]");
    private static final Pattern KIND = Pattern.compile("[A-Za-z][\\w.-]*");
    private static final Pattern COUNT = Pattern.compile("([+-]?\\d+(?:\\.\\d+)?)([kKmMgG]?)");
    private static final Pattern FRACTION = Pattern.compile("[01]|\\d{0,9}\\.\\d{1,30}");

    private DeviceEntries() {}

    /** {@code [TYPE:]N}, or several with bars between. */
    static Devices gpus(Scope scope, String entry) {
        List<Alternative> alternatives = new ArrayList<>();
        for (String option : entry.split("\\|", -1)) {
            String[] parts = option.strip().split(":", -1);
            String count = parts[parts.length - 1];
            if (parts.length > 2 || !COUNT.matcher(count).matches()) {
                throw new BadInputException(
                        Texts.quote(option)
                                + " is not a number of GPUs; write 2, or with a type a100:2");
            }
            String type = parts.length == 2 ? parts[0] : "";
            alternatives.add(new Alternative(Device.GPU, type, count(count)));
        }
        return new Devices(scope, alternatives);
    }

    /** {@code KIND[:TYPE][:N]}, or several of one kind with bars between. */
    static Requirement gres(Scope scope, String entry) {
        List<Alternative> alternatives = new ArrayList<>();
        for (String option : entry.split("\\|", -1)) {
            alternatives.add(alternative(option.strip()));
        }
        Alternative first = alternatives.getFirst();
        if (alternatives.stream().anyMatch(other -> !other.kind().equals(first.kind()))) {
            throw new BadInputException(
                    "alternatives must be of one kind, and each must name it, as in"
                            + " 'gpu:h100:1|gpu:a100:2'");
        }
        if (!first.kind().equals(SHARD)) {
            return new Devices(scope, alternatives);
        }
        if (scope != Scope.HOST || alternatives.size() > 1) {
            throw new BadInputException(
                    "shards come from one card on each host; write --gres=shard:N");
        }
        return new Share(Share.Unit.SHARDS, first.count(), first.type());
    }

    /** {@code cpu=N} or {@code gres/KIND[:TYPE]=N}; a colon may stand for the equals sign. */
    static Requirement perTask(String entry) {
        if (entry.startsWith("cpu=") || entry.startsWith("cpu:")) {
            return RequirementReader.count(
                    RequestFlag.CPUS_PER_TASK, entry.substring("cpu=".length()));
        }
        if (!GRES_PREFIX.matcher(entry).find()) {
            throw new BadInputException(
                    Texts.quote(entry)
                            + " is not something a task can have; write cpu=4 or gres/gpu=1");
        }
        return gres(Scope.TASK, entry);
    }

    /** {@code [TYPE:]SIZE} or {@code [TYPE:]FRACTION}. */
    static Share share(String value) {
        int colon = value.lastIndexOf(':');
        String type = value.substring(0, Math.max(0, colon));
        String amount = value.substring(colon + 1).strip();
        String advice = "; write a fraction up to 1, such as 0.25, or a size such as 10G";
        Share share;
        if (FRACTION.matcher(amount).matches()) {
            BigDecimal fraction = new BigDecimal(amount);
            if (fraction.compareTo(BigDecimal.ONE) > 0) {
                throw new BadInputException("that is more than one card" + advice);
            }
            share =
                    new Share(
                            Share.Unit.MILLIONTHS,
                            fraction.movePointRight(SHARE_DIGITS).longValue(),
                            type);
        } else if (Sizes.isSize(amount)) {
            share = new Share(Share.Unit.MIB, Sizes.parseMib(amount), type);
        } else {
            throw new BadInputException(Texts.quote(amount) + " is not a share" + advice);
        }
        if (share.amount() == 0) {
            throw new BadInputException("that is no part of a card" + advice);
        }
        return share;
    }

    private static Alternative alternative(String option) {
        String[] parts = GRES_PREFIX.matcher(option).replaceFirst("").split("[:=]", -1);
        String last = parts[parts.length - 1];
        boolean counted = parts.length > 1 && COUNT.matcher(last).matches();
        int words = parts.length - (counted ? 1 : 0);
        if (words > 2 || last.isEmpty() || !KIND.matcher(parts[0]).matches()) {
            throw new BadInputException(
                    Texts.quote(option)
                            + " is not KIND[:TYPE][:N]; write one like gpu:2 or nic:ConnectX-6:1");
        }
        return new Alternative(parts[0], words == 2 ? parts[1] : "", counted ? count(last) : 1);
    }

    private static long count(String text) {
        Matcher matcher = COUNT.matcher(text);
        if (!matcher.matches() || text.contains(".")) {
            throw new BadInputException(
                    Texts.quote(text)
                            + " is not a whole number; for part of a card use --gpu-share");
        }
        String suffix = matcher.group(2).toLowerCase(Locale.ROOT);
        int shift = suffix.isEmpty() ? 0 : 10 * (1 + "kmg".indexOf(suffix));
        return (long) Numbers.parse(matcher.group(1), 0, Integer.MAX_VALUE) << shift;
    }
}
