// Compiles each stage on the page with the browser's WGSL compiler, and logs one line for each message.

// The file and line that a line of a stage came from. Each file starts with a comment that names it.
function origin(source, lineNumber) {
  const before = source.split("\n").slice(0, lineNumber);
  const header = before.findLastIndex((line) => line.startsWith("// FILE "));
  return header < 0 ? "the constants" : `${before[header].slice("// FILE ".length)}:${lineNumber - header - 1}`;
}

async function checkStages() {
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const stages = document.querySelectorAll("script[type='text/wgsl']");
  let faults = 0;
  for (const { textContent: code, title } of stages) {
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    for (const { type, lineNum, message } of messages) {
      console.log(`tint: ${origin(code, lineNum)}: ${type}: ${message} (in ${title})`);
    }
    faults += messages.length > 0;
  }
  return `${stages.length} stages, ${faults} with messages`;
}

checkStages().then(
  (summary) => console.log(`tint: finished: ${summary}`),
  (error) => console.log(`tint: finished: the browser could not check them: ${error}`),
);
