// What `canitorch stack RELEASE --with LIBRARY` answers. Python wrote it for each release.
"use strict";

window.canitorch.libraryAnswer = function ({ fits, releases }, library, release) {
  const { address, codeBlock, element, link, own, paragraph } = window.canitorch;
  const torch = release || releases.findLast((each) => fits[each]?.command) || releases.at(-1);
  const { command, remarks, nearest } = own(fits, torch) ?? { remarks: [`No library was run beside torch ${torch}.`] };
  return [
    paragraph("advice", command ? `The newest ${library} that ran beside torch ${torch}, for Linux:` : `No ${library} is known to fit torch ${torch}.`),
    command && codeBlock(command, "the install command"),
    ...remarks.map((each) => paragraph("remark", each)),
    command && paragraph("muted small", "For another platform, a GPU or a Python, add it to ", element("code", {}, `canitorch stack ${torch} --with ${library}`)),
    nearest && nearest !== torch && paragraph("", link(address("libraries.html", { library, release: nearest }), `The command for torch ${nearest}`)),
  ].filter(Boolean);
};
