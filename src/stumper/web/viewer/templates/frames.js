document.dispatchEvent(new CustomEvent("frames", { detail: {{ stretch | tojson }} }));
