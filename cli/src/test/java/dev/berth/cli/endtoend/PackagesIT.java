package dev.berth.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PackagesIT {
    /** Nothing of the checkout, and a link to the program. */
    private static final String INSTALLED = "PATH=$PWD/links:/usr/bin:/bin; ";

    @RegisterExtension final Lab lab = new Lab();

    @Test
    void theTarballRunsAnywhereAndTheDebHoldsTheSame() {
        lab.output("'" + Lab.CHECKOUT + "/scripts/package' --quick dist");
        lab.output(
                "tar xf dist/*.tar.gz && mv berth-* 'my tools' && mkdir links"
                        + " && ln -s \"$PWD/my tools/bin/berth\" links");

        assertThat(lab.output("ls 'my tools/bin'")).isEqualTo("berth");
        assertThat(
                        lab.output(
                                INSTALLED
                                        + "berth run --cluster 'my tools/examples/lab.yaml'"
                                        + " --gpus=2 srun printenv CUDA_VISIBLE_DEVICES"))
                .isEqualTo("0,1");
        assertThat(lab.output("readlink /proc/$(cat $BERTH_HOME/daemon.pid)/exe"))
                .endsWith("my tools/runtime/bin/java");
        assertThat(
                        lab.output(
                                INSTALLED
                                        + "eval \"$(berth env)\"; type -P berth sbatch; echo"
                                        + " $XDG_DATA_DIRS"))
                .contains(
                        "my tools/compat/bin/berth",
                        "my tools/compat/bin/sbatch",
                        "my tools/compat/share:");
        assertThat(lab.output("cd 'my tools/compat/share/man/man1'; ls | sed s/.1.gz//"))
                .isEqualTo(lab.output("ls 'my tools/compat/bin' | grep -vx berth"));
        assertThat(
                        lab.output(
                                        "cat 'my tools'/lib/{sqlite,grpc}*.jar | grep -aoE"
                                            + " 'native/[[:alnum:]_/-]+[.](so|dll|dylib|jnilib)' |"
                                            + " sort -u")
                                .lines())
                .isNotEmpty()
                .allMatch(library -> library.matches(".*netty.*64\\.so"))
                .hasSizeLessThanOrEqualTo(2);
        assertThat(lab.output("cat 'my tools/share/doc/berth/THIRD-PARTY-NOTICES'"))
                .contains(
                        "Protocol Buffers; BSD-3-Clause",
                        "Apache License",
                        "Eclipse Public License");

        assumeTrue(lab.run("type dpkg-deb").status() == 0);
        lab.output(
                "dpkg-deb --raw-extract dist/*.deb deb && cd deb && md5sum --quiet -c"
                        + " DEBIAN/md5sums");
        lab.output("for script in deb/DEBIAN/p*; do sh -n $script || exit; done");
        assertThat(lab.output("dpkg-deb --field dist/*.deb")).contains("Depends: libc6 (>= 2.");
        assertThat(lab.output("ls deb/usr/bin")).isEqualTo("berth");
        assertThat(lab.output("deb/usr/bin/berth --version")).startsWith("berth ");
        assertThat(lab.output("cd deb; find . -type f"))
                .contains(
                        "/usr/lib/berth/runtime/bin/java",
                        "/usr/lib/systemd/system/berth.service",
                        "/usr/share/man/man1/berth-run.1.gz",
                        "/usr/share/bash-completion/completions/berth",
                        "/usr/share/zsh/vendor-completions/_berth",
                        "/usr/share/fish/vendor_completions.d/berth.fish",
                        "/usr/share/doc/berth/examples/lab.yaml")
                .doesNotContain("/usr/share/man/man1/sbatch", "./var/");
    }
}
